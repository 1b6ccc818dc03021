// tfl.custom(x) {custom_code = "stablehlo.OP", custom_option = FLEXBUFFER} -> stablehlo.OP(x) {...}
//
// A FlexBuffer has only numbers, strings and lists. An attribute becomes the first reading of its
// value that the op's row accepts.
#include "dialects/stablehlo/attrs.h"
#include "dialects/tfl/tfl.h"
#include "lib/ir/registry.h"
#include "lib/ir/validity.h"

#include <string.h>

// Null if the value has another form. `result` is the type of the op's first result.
typedef MlirAttribute reading(qo_builder *b, MlirAttribute value, MlirType result);

static bool is_short_list(MlirAttribute value) {
  return qo_is_int_list(value) && qo_list_size(value) <= 2 * (int64_t)QO_MAX_RANK;
}

// `form` has an "i" for each integer that `list` must have, and an "l" for each list of them.
static bool has_form(MlirAttribute list, const char *form) {
  if (qo_list_size(list) != (int64_t)strlen(form)) return false;
  for (int64_t i = 0; form[i]; ++i)
    if (!(form[i] == 'l' ? is_short_list : qo_i64_kind.holds)(qo_attr_at(list, i))) return false;
  return true;
}

static qo_dims dims_at(MlirAttribute list, int64_t index) {
  return qo_as_dims(qo_attr_at(list, index));
}

static MlirAttribute as_written(qo_builder *b QO_UNUSED, MlirAttribute value,
                                MlirType result QO_UNUSED) {
  return value;
}

static MlirAttribute as_32_bits(qo_builder *b, MlirAttribute value, MlirType result QO_UNUSED) {
  if (mlirAttributeIsAFloat(value)) return qo_f32_attr(b->context, qo_as_float(value));
  bool fits = qo_i64_kind.holds(value) && qo_as_int(value) == (int32_t)qo_as_int(value);
  return fits ? qo_i32_attr(b->context, qo_as_int(value)) : (MlirAttribute){0};
}

static MlirAttribute as_bool(qo_builder *b, MlirAttribute value, MlirType result QO_UNUSED) {
  if (!qo_i64_kind.holds(value)) return (MlirAttribute){0};
  return qo_bool_attr(b->context, qo_as_int(value) != 0);
}

static MlirAttribute as_dims(qo_builder *b, MlirAttribute value, MlirType result QO_UNUSED) {
  return is_short_list(value) ? qo_dims_attr(b->context, qo_as_dims(value)) : (MlirAttribute){0};
}

static MlirAttribute as_flags(qo_builder *b, MlirAttribute value, MlirType result QO_UNUSED) {
  return is_short_list(value) ? qo_hlo_bools_attr(b->context, qo_as_dims(value))
                              : (MlirAttribute){0};
}

static MlirAttribute as_constant(qo_builder *b, MlirAttribute value, MlirType result) {
  int64_t count = qo_list_size(value);
  if (QO_IS_NULL(result) || !qo_has_static_shape(result) || !mlirAttributeIsAArray(value) ||
      (count != qo_element_count(result) && count != 1))
    return (MlirAttribute){0};
  bool holds_integers = qo_is_integer(result) && qo_is_int_list(value);
  if (!holds_integers && !qo_is_float(result)) return (MlirAttribute){0};
  int64_t *integers = QO_NEW(b->arena, int64_t, count);
  double *numbers = QO_NEW(b->arena, double, count);
  for (int64_t i = 0; i < count; ++i) {
    MlirAttribute item = qo_attr_at(value, i);
    if (!mlirAttributeIsAInteger(item) && !mlirAttributeIsAFloat(item)) return (MlirAttribute){0};
    integers[i] = qo_as_int(item);
    numbers[i] = qo_as_float(item);
  }
  MlirType type = count == 1 ? qo_with_shape(result, QO_NO_DIMS) : result;
  MlirAttribute dense =
      holds_integers ? qo_dense_ints_attr(type, integers) : qo_dense_floats_attr(type, numbers);
  if (count != 1) return dense;
  return mlirDenseElementsAttrSplatGet(result, mlirDenseElementsAttrGetSplatValue(dense));
}

static MlirAttribute as_pairs(qo_builder *b, MlirAttribute value, MlirType result QO_UNUSED) {
  if (!is_short_list(value) || qo_list_size(value) % 2) return (MlirAttribute){0};
  qo_dims flat = qo_as_dims(value);
  return qo_dense_ints_attr(qo_tensor_type(QO_DIMS(flat.count / 2, 2), qo_int_type(b->context, 64)),
                            flat.at);
}

static MlirAttribute as_precisions(qo_builder *b, MlirAttribute value, MlirType result QO_UNUSED) {
  if (!qo_string_list_kind.holds(value)) return (MlirAttribute){0};
  int64_t count = qo_list_size(value);
  MlirAttribute *cases = QO_NEW(b->arena, MlirAttribute, count);
  for (int64_t i = 0; i < count; ++i) {
    cases[i] = qo_hlo_enum_attr(b->context, QO_HLO_PRECISION, qo_as_string(qo_attr_at(value, i)));
    if (QO_IS_NULL(cases[i])) return cases[i];
  }
  return qo_array_attr(b->context, cases, count);
}

static MlirAttribute as_conv(qo_builder *b, MlirAttribute value, MlirType result QO_UNUSED) {
  if (!has_form(value, "iiliiliil")) return (MlirAttribute){0};
  qo_hlo_conv_dims numbers = {qo_int_at(value, 0), qo_int_at(value, 1), dims_at(value, 2),
                              qo_int_at(value, 3), qo_int_at(value, 4), dims_at(value, 5),
                              qo_int_at(value, 6), qo_int_at(value, 7), dims_at(value, 8)};
  return qo_hlo_conv_attr(b->context, &numbers);
}

static MlirAttribute as_dot(qo_builder *b, MlirAttribute value, MlirType result QO_UNUSED) {
  if (!has_form(value, "llll")) return (MlirAttribute){0};
  return qo_hlo_dot_attr(b->context, &(qo_contraction){dims_at(value, 0), dims_at(value, 1),
                                                       dims_at(value, 2), dims_at(value, 3)});
}

// Older files have no batching axes.
static MlirAttribute as_gather(qo_builder *b, MlirAttribute value, MlirType result QO_UNUSED) {
  bool has_batches = has_form(value, "llllli");
  if (!has_batches && !has_form(value, "llli")) return (MlirAttribute){0};
  int64_t count = qo_list_size(value);
  qo_indexing numbers = {.window_axes = dims_at(value, 0),
                         .collapsed_axes = dims_at(value, 1),
                         .operand_batching_axes = has_batches ? dims_at(value, 2) : QO_NO_DIMS,
                         .indices_batching_axes = has_batches ? dims_at(value, 3) : QO_NO_DIMS,
                         .index_map = dims_at(value, count - 2),
                         .index_vector_axis = qo_int_at(value, count - 1)};
  return qo_hlo_gather_attr(b->context, &numbers);
}

// Null if no reading suits the op.
static MlirAttribute read_attr(qo_builder *b, const qo_op_def *row, qo_named_attr entry,
                               MlirType result) {
  static reading *const readings[] = {as_written,    as_32_bits, as_bool, as_dims,  as_flags,
                                      as_precisions, as_conv,    as_dot,  as_gather};
  const qo_inherent_def *def = qo_row_attr(row, entry.name);
  if (!def || !def->kind) return entry.value;
  if (def->kind == &qo_elements_kind) return as_constant(b, entry.value, result);
  if (qo_str_eq(entry.name, "padding")) return as_pairs(b, entry.value, result);

  for (int64_t i = 0; i < QO_COUNT(readings); ++i) {
    MlirAttribute attr = readings[i](b, entry.value, result);
    if (!QO_IS_NULL(attr) && def->kind->holds(attr)) return attr;
  }
  for (qo_hlo_enum which = 0; qo_as_string(entry.value) && which <= QO_HLO_ACCURACY_MODE; ++which) {
    MlirAttribute attr = qo_hlo_enum_attr(b->context, which, qo_as_string(entry.value));
    if (!QO_IS_NULL(attr) && def->kind->holds(attr)) return attr;
  }
  return (MlirAttribute){0};
}

static bool parse_stablehlo_op(qo_builder *b, MlirOperation custom) {
  const char *name = qo_attr_string(custom, "custom_code");
  if (!qo_str_starts_with(name, "stablehlo."))
    return qo_decline(b, "'%s' is no StableHLO op", name);
  const qo_op_def *row = qo_find_row(name, false);
  if (!row) return qo_abort_pass(b, custom, "carries '%s', which StableHLO does not have", name);
  if (row->regions)
    return qo_abort_pass(b, custom, "carries '%s', but not the regions that it needs", name);
  MlirAttribute options;
  qo_error error;
  if (!qo_tfl_custom_attrs(custom, &options, &error))
    return qo_abort_pass(b, custom, "%s", error.message);

  qo_attrs entries = qo_dict_entries(b->arena, options);
  qo_named_attr *attrs = QO_NEW(b->arena, qo_named_attr, entries.count);
  for (int64_t i = 0; i < entries.count; ++i) {
    qo_named_attr entry = entries.at[i];
    attrs[i] = (qo_named_attr){entry.name, read_attr(b, row, entry, qo_result_type(custom, 0))};
    if (QO_IS_NULL(attrs[i].value))
      return qo_abort_pass(b, custom, "carries %s as '%s', which does not suit '%s'",
                           qo_attr_text(entry.value), entry.name, name);
  }
  MlirOperation op = qo_create(b, name, qo_result_types(b->arena, custom),
                               qo_operands(b->arena, custom), (qo_attrs){attrs, entries.count});
  if (!qo_check_validity(op, &error)) {
    qo_erase(b, op);
    return qo_abort_pass(b, custom, "carries an invalid op: %s", error.message);
  }
  return qo_replace_all(b, custom, qo_results(b->arena, op));
}

static const qo_pattern_set patterns[] = {QO_PATTERNS(QO_PATTERN(parse_stablehlo_op, "tfl.custom")),
                                          NULL};

static bool run(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, patterns, QO_ONE_WALK);
}

const qo_pass_def qo_parse_stablehlo_ops_pass = {
    .name = "tfl-parse-stablehlo-ops",
    .summary = "Turn each tfl.custom that carries a StableHLO op into that op",
    .description = "`custom_code` is the op's name, and `custom_option` a FlexBuffer map of its "
                   "attributes. Dimension numbers are lists of their fields, in order. A malformed "
                   "buffer is an error, and so is an op that needs regions. Other custom ops stay.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = patterns,
    .run = run,
};
