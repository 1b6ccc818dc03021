#include "dialects/vhlo/properties.h"

#include "dialects/vhlo/ops.h"
#include "dialects/vhlo/structures.h"

//===--- The rules ----------------------------------------------------------------------------===//

// What StableHLO has in place of the property's plain value.
typedef enum {
  THE_SAME,
  INTS,        // array<i64: ...> for a tensor
  BOOLS,       // array<i1: ...> for a tensor
  SYMBOL,      // @name for a string
  SYMBOLS,     // [@name] for an array of strings
  FLAG,        // a unit attribute for true
  API_VERSION, // an i32 for an enumeration
} spelling;

// A default that text cannot give.
typedef enum { NO_FILL, ONES, NO_REVERSAL, NO_PADDING, PRECISIONS, NO_CONFIG } fill;

typedef struct {
  const char *name;
  spelling spelling;
  const char *default_value; // As StableHLO spells it.
  fill fill;
  const char *only_in; // The op that the rule is for; NULL for all.
} rule;

// A property without a rule is the same in both, and always there. The first rule that fits counts.
static const rule rules[] = {
    {"accumulation_type", .default_value = "none"},
    {"allow_imprecise_accumulation", .default_value = "none"},
    {"api_version", API_VERSION, "1 : i32"},
    {"arg_attrs", .default_value = "[]"},
    {"backend_config", .fill = NO_CONFIG},
    {"base_dilations", INTS, .fill = ONES},
    {"broadcast_dimensions", INTS},
    {"broadcast_sizes", INTS},
    {"called_computations", SYMBOLS, "[]"},
    {"callee", SYMBOL},
    {"channel_id", .default_value = "0 : i64"},
    {"collapsed_slice_dims", INTS},
    {"compare_type", .default_value = "#stablehlo<comparison_type NOTYPE>"},
    {"composite_attributes", .default_value = "{}"},
    {"decomposition", SYMBOL},
    {"dimension", .default_value = "-1 : i64", .only_in = "sort"},
    {"dimensions", INTS},
    {"edge_padding_high", INTS},
    {"edge_padding_low", INTS},
    {"fft_length", INTS},
    {"has_dynamic_root", FLAG, "false"},
    {"has_side_effect", .default_value = "false"},
    {"indices_are_sorted", .default_value = "false"},
    {"infeed_config", .default_value = "\"\""},
    {"input_batching_dims", INTS, "array<i64>"},
    {"input_spatial_dimensions", INTS},
    {"inserted_window_dims", INTS},
    {"interior_padding", INTS},
    {"is_host_transfer", .default_value = "false"},
    {"is_stable", .default_value = "false"},
    {"kernel_spatial_dimensions", INTS},
    {"known_expanding_dimensions", INTS, "array<i64>"},
    {"known_nonexpanding_dimensions", INTS, "array<i64>"},
    {"layout", .default_value = "[]"},
    {"lhs_batching_dimensions", INTS},
    {"lhs_component_count", .default_value = "none"},
    {"lhs_contracting_dimensions", INTS},
    {"lhs_dilation", INTS, .fill = ONES},
    {"lhs_precision_type", .default_value = "none"},
    {"limit_indices", INTS},
    {"lower", .default_value = "false", .only_in = "cholesky"},
    {"num_primitive_operations", .default_value = "none"},
    {"offset_dims", INTS},
    {"operand_batching_dims", INTS, "array<i64>"},
    {"operand_layouts", .default_value = "[]"},
    {"outfeed_config", .default_value = "\"\""},
    {"output_operand_aliases", .default_value = "[]"},
    {"output_spatial_dimensions", INTS},
    {"padding", .fill = NO_PADDING},
    {"permutation", INTS},
    {"precision_config", .fill = PRECISIONS},
    {"res_attrs", .default_value = "[]"},
    {"result_accuracy", .default_value = QO_HLO_DEFAULT_ACCURACY},
    {"result_layouts", .default_value = "[]"},
    {"result_tilings", .default_value = "[]"},
    {"rhs_batching_dimensions", INTS},
    {"rhs_component_count", .default_value = "none"},
    {"rhs_contracting_dimensions", INTS},
    {"rhs_dilation", INTS, .fill = ONES},
    {"rhs_precision_type", .default_value = "none"},
    {"scatter_dims_to_operand_dims", INTS},
    {"scatter_indices_batching_dims", INTS, "array<i64>"},
    {"slice_sizes", INTS},
    {"source_target_pairs", .default_value = "dense<> : tensor<0xi64>"},
    {"start_index_map", INTS},
    {"start_indices", INTS},
    {"start_indices_batching_dims", INTS, "array<i64>"},
    {"strides", INTS},
    {"sym_visibility", .default_value = "\"\""},
    {"unique_indices", .default_value = "false"},
    {"update_window_dims", INTS},
    {"use_global_device_ids", FLAG, "false"},
    {"version", .default_value = "0 : i64"},
    {"window_dilations", INTS, .fill = ONES},
    {"window_dimensions", INTS},
    {"window_reversal", BOOLS, .fill = NO_REVERSAL},
    {"window_strides", INTS, .fill = ONES},
};

static rule rule_for(const qo_op_def *row, const char *name) {
  for (const rule *r = rules; r < rules + QO_COUNT(rules); ++r)
    if (qo_str_eq(r->name, name) &&
        (!r->only_in || mlirStringRefEqual(qo_vhlo_row_stem(row), qo_ref(r->only_in))))
      return *r;
  return (rule){name};
}

//===--- Defaults -----------------------------------------------------------------------------===//

static int64_t window_rank(MlirAttribute attrs) {
  int64_t rank = QO_MAX(qo_list_size(qo_dict_get(attrs, "input_spatial_dimensions")),
                        qo_list_size(qo_dict_get(attrs, "window_dimensions")));
  return QO_MIN(rank, QO_MAX_RANK);
}

// `attrs` are the op's other attributes, with structures spread. Null if there is no default.
static MlirAttribute default_of(rule r, MlirAttribute attrs) {
  MlirContext context = mlirAttributeGetContext(attrs);
  if (r.default_value) return mlirAttributeParseGet(context, qo_ref(r.default_value));
  qo_dims zeros = qo_dims_filled(r.fill == NO_FILL ? 0 : window_rank(attrs), 0);
  switch (r.fill) {
  case ONES: return qo_dims_attr(context, qo_dims_filled(zeros.count, 1));
  case NO_REVERSAL: return qo_hlo_bools_attr(context, zeros);
  case NO_PADDING: return qo_hlo_padding_attr(context, zeros, zeros);
  case PRECISIONS: return qo_hlo_default_precision_attr(context);
  case NO_CONFIG:
    if (qo_as_int(qo_dict_get(attrs, "api_version")) == QO_HLO_TYPED_FFI)
      return qo_dict_attr(context, QO_NO_ATTRS);
    return qo_string_attr(context, "");
  default: return (MlirAttribute){0};
  }
}

static bool is_default(rule r, MlirAttribute value, MlirAttribute attrs) {
  if (r.fill == PRECISIONS && mlirAttributeIsAArray(value)) {
    for (int64_t i = 0; i < qo_list_size(value); ++i)
      if (qo_hlo_enum_number(qo_attr_at(value, i)) != 0) return false;
    return true;
  }
  if (r.fill == NO_CONFIG && mlirAttributeIsAString(value)) return qo_as_bytes(value).length == 0;
  MlirAttribute fallback = default_of(r, attrs);
  // A composite's `version` is an i32, but its default is written as an i64.
  if (!QO_IS_NULL(fallback) && mlirAttributeIsAInteger(fallback) && mlirAttributeIsAInteger(value))
    return qo_as_int(value) == qo_as_int(fallback);
  return QO_SAME(value, fallback);
}

//===--- From VHLO ----------------------------------------------------------------------------===//

// A value that does not fit its rule stays as it is, for StableHLO's verifier to refuse.
static MlirAttribute respell(qo_arena *arena, spelling how, MlirAttribute plain) {
  MlirContext context = mlirAttributeGetContext(plain);
  bool is_short_list = qo_is_int_list(plain) && qo_list_size(plain) <= (int64_t)2 * QO_MAX_RANK;
  if (how == INTS && is_short_list) return qo_dims_attr(context, qo_as_dims(plain));
  if (how == BOOLS && is_short_list) return qo_hlo_bools_attr(context, qo_as_dims(plain));
  if (how == FLAG && qo_as_bool(plain)) return mlirUnitAttrGet(context);
  if (how == SYMBOL && mlirAttributeIsAString(plain))
    return mlirFlatSymbolRefAttrGet(context, qo_as_bytes(plain));
  if (how != SYMBOLS || !mlirAttributeIsAArray(plain)) return plain;
  int64_t count = qo_list_size(plain);
  MlirAttribute *symbols = QO_NEW(arena, MlirAttribute, count);
  for (int64_t i = 0; i < count; ++i) symbols[i] = respell(arena, SYMBOL, qo_attr_at(plain, i));
  return qo_array_attr(context, symbols, count);
}

static bool is_needless(MlirOperation op, const char *name, MlirAttribute attrs) {
  // The first dynamic_conv had this attribute beside the operand that takes its place.
  if (qo_is(op, "vhlo.dynamic_conv_v1") && qo_str_eq(name, "padding")) return true;
  // A custom call has both lists of layouts or neither, so one of them may have to stay empty.
  if (qo_str_eq(name, "operand_layouts") || qo_str_eq(name, "result_layouts"))
    return qo_list_size(qo_dict_get(attrs, "operand_layouts")) == 0 &&
           qo_list_size(qo_dict_get(attrs, "result_layouts")) == 0;
  return is_default(rule_for(qo_row(op), name), qo_dict_get(attrs, name), attrs);
}

bool qo_vhlo_import_attrs(qo_arena *arena, MlirOperation op, qo_attrs *out_attrs, qo_error *error) {
  const qo_op_def *row = qo_row(op);
  qo_attrs written = qo_op_attrs(arena, op);
  qo_named_attr *plain = QO_NEW(arena, qo_named_attr, written.count);
  for (int64_t i = 0; i < written.count; ++i) {
    plain[i] = (qo_named_attr){written.at[i].name, qo_vhlo_unwrap_attr(written.at[i].value)};
    if (qo_vhlo_row_with(row, plain[i].name) == row)
      plain[i].value = respell(arena, rule_for(row, plain[i].name).spelling, plain[i].value);
  }
  MlirAttribute all = qo_dict_attr(qo_context(op), (qo_attrs){plain, written.count});
  for (int64_t i = 0; i < written.count; ++i)
    if (qo_vhlo_row_with(row, plain[i].name) == row && is_needless(op, plain[i].name, all))
      plain[i].value = (MlirAttribute){0};

  MlirAttribute needed = qo_dict_attr(qo_context(op), (qo_attrs){plain, written.count});
  MlirAttribute attrs = qo_vhlo_gather_structures(row, needed, error);
  *out_attrs = qo_dict_entries(arena, attrs);
  return !QO_IS_NULL(attrs);
}

//===--- To VHLO ------------------------------------------------------------------------------===//

static MlirAttribute export_property(qo_vhlo_gate *gate, rule r, MlirAttribute attrs,
                                     qo_error *error) {
  MlirAttribute value = qo_dict_get(attrs, r.name);
  if (QO_IS_NULL(value)) value = default_of(r, attrs);
  if (QO_IS_NULL(value)) {
    qo_fail(error, "it lacks attribute '%s'", r.name);
    return value;
  }
  if (r.spelling == FLAG && mlirAttributeIsAUnit(value))
    value = qo_bool_attr(mlirAttributeGetContext(value), true);
  if (r.fill == NO_CONFIG && mlirAttributeIsADictionary(value) &&
      !qo_vhlo_require(gate, QO_VHLO_VERSION(1, 3), "a dictionary as 'backend_config'", error))
    return (MlirAttribute){0};
  if (r.spelling == API_VERSION) return qo_vhlo_wrap_api_version(value);
  return qo_vhlo_admit_attr(gate, value, error);
}

bool qo_vhlo_export_attrs(qo_vhlo_gate *gate, MlirOperation op, const qo_op_def *row,
                          qo_attrs *out_attrs, qo_error *error) {
  MlirAttribute attrs =
      qo_vhlo_spread_structures(row, qo_dict_attr(qo_context(op), qo_op_attrs(gate->arena, op)));
  QO_LIST(qo_named_attr) exported = {0};
  for (const qo_inherent_def *property = row->attrs; property && property->name; ++property) {
    MlirAttribute value = export_property(gate, rule_for(row, property->name), attrs, error);
    if (QO_IS_NULL(value)) return false;
    QO_PUSH(gate->arena, &exported, (qo_named_attr){property->name, value});
  }

  QO_FOR_EACH_OF(entry, qo_dict_entries(gate->arena, attrs)) {
    const qo_op_def *owner = qo_vhlo_row_with(row, entry.name);
    if (!owner) {
      MlirAttribute value = qo_vhlo_admit_attr(gate, entry.value, error);
      if (QO_IS_NULL(value)) return qo_fail(error, "in '%s', %s", entry.name, error->message);
      QO_PUSH(gate->arena, &exported, (qo_named_attr){entry.name, value});
    } else if (owner != row && !is_default(rule_for(row, entry.name), entry.value, attrs)) {
      return qo_vhlo_require(gate, qo_vhlo_row_since(owner),
                             qo_arena_printf(gate->arena, "'%s'", entry.name), error);
    }
  }
  *out_attrs = (qo_attrs){exported.at, exported.count};
  return true;
}
