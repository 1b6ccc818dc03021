#include "dialects/mhlo/attrs.h"

#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/checks.h"
#include "lib/ir/registry.h"

//===--- Rows ---------------------------------------------------------------------------------===//

// Each at the position of the row that it spells.
static qo_attr_def *twins;
static int64_t twin_count;

static const qo_type_def token_row = {"mhlo", "token", .spells = &qo_hlo_token_row};
static const qo_type_def *const type_rows[] = {&token_row, NULL};
static const qo_attr_def schedule_row =
    QO_HLO_ENUM_ROW("mhlo", "custom_call_schedule", QO_NAMES("NONE", "LATEST", "EARLIEST"));

static MlirAttribute parse_twin(qo_parser *p, const qo_attr_def *def, MlirType type) {
  const qo_attr_def *row =
      def->spells == &qo_hlo_bounds_row ? &qo_hlo_type_extensions_row : def->spells;
  return qo_respell_attr(row->parse(p, row, type), QO_AS_MHLO);
}

static void print_bounds(qo_printer *p, MlirAttribute attr) {
  qo_print(p, "<bounds = %s>", qo_dims_format(qo_hlo_as_bounds(attr)).text);
}

static MlirAttribute parse_bracketed_case(qo_parser *p, const qo_attr_def *def,
                                          MlirType type QO_UNUSED) {
  if (!qo_parse(p, "<")) return (MlirAttribute){0};
  MlirAttribute attr = qo_hlo_parse_case(p, def);
  return !QO_IS_NULL(attr) && qo_parse(p, ">") ? attr : (MlirAttribute){0};
}

static void print_bracketed_case(qo_printer *p, MlirAttribute attr) {
  qo_print(p, "<%s>", qo_hlo_enum_name(attr));
}

static qo_attr_def twin_of(const qo_attr_def *row) {
  qo_attr_def twin = *row;
  twin.dialect = "mhlo";
  twin.spells = row;
  twin.parse = parse_twin;
  if (row == &qo_hlo_bounds_row) {
    twin.mnemonic = qo_hlo_type_extensions_row.mnemonic;
    twin.print = print_bounds;
  }
  if (qo_str_starts_with(row->mnemonic, "rng_")) {
    twin.parse = parse_bracketed_case;
    twin.print = print_bracketed_case;
  }
  return twin;
}

void qo_mhlo_derive_attrs(qo_arena *arena, qo_dialect_def *dialect) {
  QO_LIST(qo_attr_def) derived = {0};
  for (const qo_attr_def *const *row = qo_stablehlo_dialect.attrs; *row; ++row)
    if (*row != &qo_hlo_type_extensions_row) QO_PUSH(arena, &derived, twin_of(*row));
  twins = derived.at;
  twin_count = derived.count;
  const qo_attr_def **rows = QO_NEW(arena, const qo_attr_def *, twin_count + 2);
  for (int64_t i = 0; i < twin_count; ++i) rows[i] = &twins[i];
  rows[twin_count] = &schedule_row;
  dialect->attrs = rows;
  dialect->types = type_rows;
}

//===--- From one spelling to the other -------------------------------------------------------===//

static MlirAttribute respell_record(qo_arena *arena, MlirAttribute attr, qo_hlo_spelling to) {
  const qo_attr_def *twin = twins;
  while (twin < twins + twin_count && twin->spells != qo_attr_row(attr)) ++twin;
  if (twin == twins + twin_count) return attr;
  int64_t count = qo_attr_parameter_count(attr);
  MlirAttribute *parameters = QO_NEW(arena, MlirAttribute, count);
  for (int64_t i = 0; i < count; ++i)
    parameters[i] = qo_respell_attr(qo_attr_parameter(attr, i), to);
  return qo_custom_attr(mlirAttributeGetContext(attr), to == QO_AS_MHLO ? twin : twin->spells,
                        parameters, count, (MlirType){0});
}

static MlirAttribute respell_array(qo_arena *arena, MlirAttribute attr, qo_hlo_spelling to) {
  int64_t count = qo_list_size(attr);
  MlirAttribute *elements = QO_NEW(arena, MlirAttribute, count);
  for (int64_t i = 0; i < count; ++i) elements[i] = qo_respell_attr(qo_attr_at(attr, i), to);
  return qo_array_attr(mlirAttributeGetContext(attr), elements, count);
}

static MlirAttribute respell_dictionary(qo_arena *arena, MlirAttribute attr, qo_hlo_spelling to) {
  qo_attrs old = qo_dict_entries(arena, attr);
  qo_named_attr *entries = QO_NEW(arena, qo_named_attr, old.count);
  for (int64_t i = 0; i < old.count; ++i)
    entries[i] = (qo_named_attr){old.at[i].name, qo_respell_attr(old.at[i].value, to)};
  return qo_dict_attr(mlirAttributeGetContext(attr), (qo_attrs){entries, old.count});
}

MlirAttribute qo_respell_attr(MlirAttribute attr, qo_hlo_spelling to) {
  if (QO_IS_NULL(attr)) return attr;
  if (mlirAttributeIsAType(attr)) return mlirTypeAttrGet(qo_respell_type(qo_as_type(attr), to));
  QO_SCRATCH(arena);
  if (qo_attr_row(attr)) return respell_record(&arena, attr, to);
  if (mlirAttributeIsAArray(attr)) return respell_array(&arena, attr, to);
  return mlirAttributeIsADictionary(attr) ? respell_dictionary(&arena, attr, to) : attr;
}

static qo_types respell_types(qo_arena *arena, qo_types old, qo_hlo_spelling to) {
  MlirType *types = QO_NEW(arena, MlirType, old.count);
  for (int64_t i = 0; i < old.count; ++i) types[i] = qo_respell_type(old.at[i], to);
  return (qo_types){types, old.count};
}

MlirType qo_respell_type(MlirType type, qo_hlo_spelling to) {
  MlirContext context = mlirTypeGetContext(type);
  if (qo_hlo_is_token(type))
    return qo_custom_type(context, to == QO_AS_MHLO ? &token_row : &qo_hlo_token_row, NULL, 0);
  if (mlirTypeIsARankedTensor(type)) {
    MlirAttribute encoding = mlirRankedTensorTypeGetEncoding(type);
    if (qo_attr_row(encoding) != &qo_hlo_bounds_row) return type;
    qo_dims shape = qo_shape(type);
    return mlirRankedTensorTypeGet(shape.count, shape.at, qo_element_type(type),
                                   qo_respell_attr(encoding, to));
  }
  QO_SCRATCH(arena);
  if (mlirTypeIsATuple(type)) {
    qo_types parts = respell_types(&arena, qo_hlo_tuple_types(&arena, type), to);
    type = mlirTupleTypeGet(context, parts.count, parts.at);
  } else if (mlirTypeIsAFunction(type)) {
    type = qo_function_type(context, respell_types(&arena, qo_function_inputs(&arena, type), to),
                            respell_types(&arena, qo_function_results(&arena, type), to));
  }
  return type;
}

//===--- Lists --------------------------------------------------------------------------------===//

static bool is_dense_list(MlirAttribute attr, int64_t bits) {
  if (!mlirAttributeIsADenseElements(attr)) return false;
  MlirType type = mlirAttributeGetType(attr);
  return qo_is_integer_of_width(type, bits) && qo_rank(type) <= 1 &&
         qo_list_size(attr) <= QO_COUNT(QO_NO_DIMS.at);
}
static bool is_dense_dims(MlirAttribute attr) { return is_dense_list(attr, 64); }
static bool is_dense_flags(MlirAttribute attr) { return is_dense_list(attr, 1); }

static const qo_attr_kind dims_kind = {"a short dense<...> : tensor<Nxi64>", is_dense_dims};
static const qo_attr_kind flags_kind = {"a short dense<...> : tensor<Nxi1>", is_dense_flags};

const qo_attr_kind *qo_mhlo_kind(const qo_attr_kind *kind) {
  if (kind == &qo_dims_kind) return &dims_kind;
  return kind == &qo_hlo_flags_kind ? &flags_kind : kind;
}

MlirAttribute qo_respell_op_attr(const qo_op_def *row, const char *name, MlirAttribute attr,
                                 qo_hlo_spelling to) {
  const qo_inherent_def *listed = qo_row_attr(row, name);
  const qo_attr_kind *kind = listed ? qo_mhlo_kind(listed->kind) : NULL;
  bool is_dims = kind == &dims_kind, is_flags = kind == &flags_kind;
  // A list of the wrong kind stays, for the verifier to refuse.
  bool is_list = (is_dims && (qo_dims_kind.holds(attr) || is_dense_dims(attr))) ||
                 (is_flags && (qo_hlo_flags_kind.holds(attr) || is_dense_flags(attr)));
  if (!is_list) return qo_respell_attr(attr, to);
  MlirContext context = mlirAttributeGetContext(attr);
  qo_dims values = qo_as_dims(attr);
  if (to == QO_AS_MHLO) return qo_int_vector_attr(context, is_flags ? 1 : 64, values);
  return is_flags ? qo_hlo_bools_attr(context, values) : qo_dims_attr(context, values);
}
