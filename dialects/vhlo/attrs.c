// The forms of VHLO's attributes.
#include "dialects/common/attrs.h"
#include "dialects/stablehlo/mesh.h"
#include "dialects/vhlo/forms.h"

static const MlirAttribute invalid = {0};

//===--- Builtin attributes -------------------------------------------------------------------===//

// For a value that is its own one field.
static bool split_whole(const qo_vhlo_form *form, MlirAttribute plain, MlirAttribute *out_fields) {
  out_fields[0] = plain;
  return form->holds(plain);
}

static MlirAttribute join_whole(const qo_vhlo_form *form, MlirContext context QO_UNUSED,
                                const MlirAttribute *fields) {
  return form->holds(fields[0]) ? fields[0] : invalid;
}

static bool split_boolean(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                          MlirAttribute *out_fields) {
  if (!mlirAttributeIsABool(plain)) return false;
  out_fields[0] = qo_i64_attr(mlirAttributeGetContext(plain), qo_as_bool(plain));
  return true;
}

static MlirAttribute join_boolean(const qo_vhlo_form *form QO_UNUSED, MlirContext context,
                                  const MlirAttribute *fields) {
  int64_t number = qo_as_int(fields[0]);
  return number == 0 || number == 1 ? qo_bool_attr(context, number) : invalid;
}

static bool split_dict(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                       MlirAttribute *out_fields) {
  if (!mlirAttributeIsADictionary(plain)) return false;
  MlirContext context = mlirAttributeGetContext(plain);
  QO_SCRATCH(arena);
  qo_attrs entries = qo_dict_entries(&arena, plain);
  MlirAttribute *pairs = QO_NEW(&arena, MlirAttribute, entries.count);
  for (int64_t i = 0; i < entries.count; ++i) {
    MlirAttribute pair[] = {qo_string_attr(context, entries.at[i].name), entries.at[i].value};
    pairs[i] = qo_array_attr(context, pair, 2);
  }
  out_fields[0] = qo_array_attr(context, pairs, entries.count);
  return true;
}

static MlirAttribute join_dict(const qo_vhlo_form *form QO_UNUSED, MlirContext context,
                               const MlirAttribute *fields) {
  QO_SCRATCH(arena);
  int64_t count = qo_list_size(fields[0]);
  qo_named_attr *entries = QO_NEW(&arena, qo_named_attr, count);
  for (int64_t i = 0; i < count; ++i) {
    MlirAttribute pair = qo_attr_at(fields[0], i);
    entries[i] = (qo_named_attr){qo_as_string(qo_attr_at(pair, 0)), qo_attr_at(pair, 1)};
    if (!entries[i].name || !*entries[i].name) return invalid;
  }
  return qo_dict_attr(context, (qo_attrs){entries, count});
}

//===--- StableHLO's attributes ---------------------------------------------------------------===//

static bool split_enum(const qo_vhlo_form *form, MlirAttribute plain, MlirAttribute *out_fields) {
  qo_hlo_enum which;
  if (!qo_hlo_is_enum(plain, &which) || which != form->enumeration) return false;
  out_fields[0] = qo_i64_attr(mlirAttributeGetContext(plain), qo_hlo_enum_number(plain));
  return true;
}

static MlirAttribute join_enum(const qo_vhlo_form *form, MlirContext context,
                               const MlirAttribute *fields) {
  return qo_hlo_enum_attr_of_number(context, form->enumeration, qo_as_int(fields[0]));
}

static const char *const api_versions[] = {
    "API_VERSION_UNSPECIFIED",      "API_VERSION_ORIGINAL",
    "API_VERSION_STATUS_RETURNING", "API_VERSION_STATUS_RETURNING_UNIFIED",
    "API_VERSION_TYPED_FFI",        NULL};

static MlirAttribute join_api_version(const qo_vhlo_form *form QO_UNUSED, MlirContext context,
                                      const MlirAttribute *fields) {
  int64_t number = qo_as_int(fields[0]);
  return number >= 0 && number < QO_COUNT(api_versions) - 1 ? qo_i32_attr(context, number)
                                                            : invalid;
}

static bool split_api_version(const qo_vhlo_form *form, MlirAttribute plain,
                              MlirAttribute *out_fields) {
  out_fields[0] = plain;
  return QO_SAME(join_api_version(form, mlirAttributeGetContext(plain), out_fields), plain);
}

static bool split_alias(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                        MlirAttribute *out_fields) {
  if (qo_attr_row(plain) != &qo_hlo_alias_row) return false;
  MlirContext context = mlirAttributeGetContext(plain);
  qo_hlo_alias alias = qo_hlo_as_alias(plain);
  out_fields[0] = qo_int_list_attr(context, alias.output_tuple_indices);
  out_fields[1] = qo_i64_attr(context, alias.operand_index);
  out_fields[2] = qo_int_list_attr(context, alias.operand_tuple_indices);
  return true;
}

static MlirAttribute join_alias(const qo_vhlo_form *form QO_UNUSED, MlirContext context,
                                const MlirAttribute *fields) {
  if (!qo_int_list_kind.holds(fields[0]) || !qo_int_list_kind.holds(fields[2])) return invalid;
  return qo_hlo_alias_attr(
      context, &(qo_hlo_alias){qo_as_dims(fields[0]), qo_as_int(fields[1]), qo_as_dims(fields[2])});
}

static bool split_bounds(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                         MlirAttribute *out_fields) {
  if (qo_attr_row(plain) != &qo_hlo_bounds_row) return false;
  out_fields[0] = qo_int_list_attr(mlirAttributeGetContext(plain), qo_hlo_as_bounds(plain));
  return true;
}

static MlirAttribute join_bounds(const qo_vhlo_form *form QO_UNUSED, MlirContext context,
                                 const MlirAttribute *fields) {
  if (!qo_int_list_kind.holds(fields[0])) return invalid;
  return qo_hlo_bounds_attr(context, qo_as_dims(fields[0]));
}

static bool split_accuracy(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                           MlirAttribute *out_fields) {
  if (qo_attr_row(plain) != &qo_hlo_accuracy_row) return false;
  MlirContext context = mlirAttributeGetContext(plain);
  qo_hlo_accuracy accuracy = qo_hlo_as_accuracy(plain);
  out_fields[0] = qo_f64_attr(context, accuracy.atol);
  out_fields[1] = qo_f64_attr(context, accuracy.rtol);
  out_fields[2] = qo_i64_attr(context, accuracy.ulps);
  out_fields[3] = accuracy.mode;
  return true;
}

static MlirAttribute join_accuracy(const qo_vhlo_form *form QO_UNUSED, MlirContext context,
                                   const MlirAttribute *fields) {
  qo_hlo_enum which;
  if (!qo_hlo_is_enum(fields[3], &which) || which != QO_HLO_ACCURACY_MODE) return invalid;
  return qo_hlo_accuracy_attr(context,
                              (qo_hlo_accuracy){qo_as_float(fields[0]), qo_as_float(fields[1]),
                                                qo_as_int(fields[2]), fields[3]});
}

// The parts of a mesh have two parameters each, which are their fields.
static bool split_mesh_part(const qo_vhlo_form *form, MlirAttribute plain,
                            MlirAttribute *out_fields) {
  for (int64_t i = 0; i < 2; ++i) out_fields[i] = qo_attr_parameter(plain, i);
  return qo_attr_row(plain) == form->plain_row;
}

static MlirAttribute join_mesh_part(const qo_vhlo_form *form, MlirContext context,
                                    const MlirAttribute *fields) {
  return qo_hlo_mesh_part_attr(context, form->plain_row, fields[0], fields[1]);
}

//===--- The table ----------------------------------------------------------------------------===//

#define FORM(hooks, ...)                                                                           \
  &(const qo_vhlo_form){.split = split_##hooks, .join = join_##hooks, __VA_ARGS__}
#define ROW(name, form) {"vhlo", name, qo_vhlo_parse_attr, qo_vhlo_print_attr, .details = (form)}
#define ATTR(name, ...) &(const qo_attr_def)ROW(name, FORM(__VA_ARGS__))
#define ENUM(name, which, ...)                                                                     \
  ATTR(name, enum, .enumeration = (which), .syntax = " $0", .fields = {QO_VHLO_CASE}, __VA_ARGS__)
#define MESH_PART(name, row, ...)                                                                  \
  ATTR(name, mesh_part, .plain_row = &(row), .since = QO_VHLO_VERSION(1, 16), __VA_ARGS__)

static const qo_attr_def api_version_row =
    ROW("api_version_v1", FORM(api_version, .code = 5, .cases = api_versions, .syntax = " $0",
                               .fields = {QO_VHLO_CASE}));

const qo_attr_def *const qo_vhlo_attr_rows[] = {
    ATTR("tensor_v1", whole, .holds = mlirAttributeIsADenseElements, .code = 15, .syntax = "<$0>",
         .fields = {QO_VHLO_ELEMENTS}),
    ATTR("string_v1", whole, .holds = mlirAttributeIsAString, .code = 14, .syntax = "<$0>",
         .fields = {QO_VHLO_STRING}),
    ATTR("bool_v1", boolean, .code = 2, .cases = QO_NAMES("false", "true"), .syntax = "<$0>",
         .fields = {QO_VHLO_CASE}),
    ATTR("integer_v1", whole, .holds = mlirAttributeIsAInteger, .code = 9, .syntax = "<$0>",
         .fields = {QO_VHLO_INTEGER}),
    ATTR("float_v1", whole, .holds = mlirAttributeIsAFloat, .code = 8, .syntax = "<$0>",
         .fields = {QO_VHLO_FLOAT}),
    ATTR("type_v1", whole, .holds = mlirAttributeIsAType, .code = 17, .syntax = "<$0>",
         .fields = {QO_VHLO_TYPE}),
    ATTR("array_v1", whole, .holds = mlirAttributeIsAArray, .code = 1, .syntax = "<[$0]>",
         .fields = {QO_VHLO_LIST + QO_VHLO_ATTR}),
    ATTR("dict_v1", dict, .code = 6, .syntax = "<{$0}>", .fields = {QO_VHLO_LIST + QO_VHLO_ENTRY}),

    &api_version_row, // After integer_v1, which must get all other integers.
    ENUM("comparison_direction_v1", QO_HLO_COMPARISON_DIRECTION, .code = 3),
    ENUM("comparison_type_v1", QO_HLO_COMPARISON_TYPE, .code = 4),
    ENUM("fft_type_v1", QO_HLO_FFT_TYPE, .code = 7),
    ENUM("precision_v1", QO_HLO_PRECISION, .code = 11),
    ENUM("rng_algorithm_v1", QO_HLO_RNG_ALGORITHM, .code = 12),
    ENUM("rng_distribution_v1", QO_HLO_RNG_DISTRIBUTION, .code = 13),
    ENUM("transpose_v1", QO_HLO_TRANSPOSE, .code = 16),
    ENUM("result_accuracy_mode_v1", QO_HLO_ACCURACY_MODE, .code = 19,
         .since = QO_VHLO_VERSION(1, 9)),

    ATTR("output_operand_alias_v1", alias, .code = 10,
         .syntax = "<outputTupleIndices = [$0], operandIndex = $1, operandTupleIndices = [$2]>",
         .fields = {QO_VHLO_LIST + QO_VHLO_SIGNED, QO_VHLO_SIGNED, QO_VHLO_LIST + QO_VHLO_SIGNED}),
    ATTR("type_extensions_v1", bounds, .code = 18, .syntax = "<bounds = [$0]>",
         .fields = {QO_VHLO_LIST + QO_VHLO_SIGNED}),
    ATTR("result_accuracy_v1", accuracy, .code = 20, .since = QO_VHLO_VERSION(1, 9),
         .syntax = "<atol = $0, rtol = $1, ulps = $2, mode = $3>",
         .fields = {QO_VHLO_DOUBLE, QO_VHLO_DOUBLE, QO_VHLO_SIGNED, QO_VHLO_ATTR}),

    MESH_PART("sub_axis_info_v1", qo_hlo_sub_axis_row, .code = 21,
              .syntax = "<pre_size = $0, size = $1>", .fields = {QO_VHLO_SIGNED, QO_VHLO_SIGNED}),
    MESH_PART("axis_ref_v1", qo_hlo_axis_ref_row, .code = 22,
              .syntax = "<name = $0%, sub_axis_info = $1>",
              .fields = {QO_VHLO_ATTR, QO_VHLO_FLAGGED_ATTR}),
    MESH_PART("replica_group_mesh_axes_v1", qo_hlo_mesh_groups_row, .code = 23,
              .syntax = "<mesh = $0, axes = $1>", .fields = {QO_VHLO_ATTR, QO_VHLO_ATTR}),
    MESH_PART("mesh_axis_v1", qo_hlo_mesh_axis_row, .code = 24, .syntax = "<name = $0, size = $1>",
              .fields = {QO_VHLO_ATTR, QO_VHLO_SIGNED}),
    MESH_PART("mesh_v1", qo_hlo_mesh_row, .code = 25, .syntax = "<axes = $0%, device_ids = $1>",
              .fields = {QO_VHLO_ATTR, QO_VHLO_OPTIONAL_ATTR}),
    NULL,
};

MlirAttribute qo_vhlo_wrap_api_version(MlirAttribute plain) {
  return qo_custom_attr(mlirAttributeGetContext(plain), &api_version_row, &plain, 1, (MlirType){0});
}
