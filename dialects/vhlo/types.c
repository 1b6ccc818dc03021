// The forms of VHLO's types.
#include "dialects/common/attrs.h"
#include "dialects/stablehlo/async.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/vhlo/forms.h"

#include <math.h>

static const MlirAttribute invalid = {0};

//===--- Scalars ------------------------------------------------------------------------------===//

static bool split_scalar(const qo_vhlo_form *form, MlirAttribute plain,
                         MlirAttribute *out_fields QO_UNUSED) {
  MlirType type = qo_as_type(plain);
  bool is_scalar = mlirTypeIsAInteger(type) || mlirTypeIsAFloat(type) || mlirTypeIsAIndex(type) ||
                   mlirTypeIsANone(type) || qo_hlo_is_token(type);
  return is_scalar && qo_str_eq(qo_type_text(type), form->spelling);
}

static MlirAttribute join_scalar(const qo_vhlo_form *form, MlirContext context,
                                 const MlirAttribute *fields QO_UNUSED) {
  return mlirAttributeParseGet(context, qo_ref(form->spelling));
}

static bool split_complex(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                          MlirAttribute *out_fields) {
  if (!mlirTypeIsAComplex(qo_as_type(plain))) return false;
  out_fields[0] = mlirTypeAttrGet(mlirComplexTypeGetElementType(qo_as_type(plain)));
  return true;
}

static MlirAttribute join_complex(const qo_vhlo_form *form QO_UNUSED, MlirContext context QO_UNUSED,
                                  const MlirAttribute *fields) {
  MlirType part = qo_as_type(fields[0]);
  return mlirTypeIsAFloat(part) ? mlirTypeAttrGet(mlirComplexTypeGet(part)) : invalid;
}

//===--- Quantized elements -------------------------------------------------------------------===//

// Where each part lies among the fields of the two forms.
typedef struct {
  int64_t axis, scales, zero_points, min, max;
} uniform_layout;
enum { FLAGS, STORAGE, EXPRESSED };
static const uniform_layout per_tensor = {.scales = 3, .zero_points = 4, .min = 5, .max = 6};
static const uniform_layout per_axis = {
    .axis = 3, .min = 4, .max = 5, .scales = 6, .zero_points = 7};

static bool has_axis(const qo_vhlo_form *form) {
  return form->fields[per_axis.axis] == QO_VHLO_UNSIGNED;
}

static bool split_uniform(const qo_vhlo_form *form, MlirAttribute plain,
                          MlirAttribute *out_fields) {
  MlirType type = qo_as_type(plain);
  if (mlirTypeIsAShaped(type) || !(has_axis(form) ? qo_is_per_axis(type) : qo_is_per_tensor(type)))
    return false;
  MlirContext context = mlirTypeGetContext(type);
  QO_SCRATCH(arena);
  qo_quantization uniform = qo_quantization_of(&arena, type);
  MlirAttribute *scales = QO_NEW(&arena, MlirAttribute, uniform.count);
  MlirAttribute *zero_points = QO_NEW(&arena, MlirAttribute, uniform.count);
  for (int64_t i = 0; i < uniform.count; ++i) {
    scales[i] = qo_f64_attr(context, uniform.scales[i]);
    zero_points[i] = qo_i64_attr(context, uniform.zero_points[i]);
  }
  uniform_layout at = has_axis(form) ? per_axis : per_tensor;
  out_fields[FLAGS] = qo_i64_attr(context, uniform.is_signed);
  out_fields[STORAGE] = mlirTypeAttrGet(qo_storage_type(type));
  out_fields[EXPRESSED] = mlirTypeAttrGet(qo_expressed_type(type));
  out_fields[at.min] = qo_i64_attr(context, uniform.storage_min);
  out_fields[at.max] = qo_i64_attr(context, uniform.storage_max);
  if (has_axis(form)) {
    out_fields[at.axis] = qo_i64_attr(context, uniform.axis);
    out_fields[at.scales] = qo_array_attr(context, scales, uniform.count);
    out_fields[at.zero_points] = qo_array_attr(context, zero_points, uniform.count);
  } else {
    out_fields[at.scales] = scales[0];
    out_fields[at.zero_points] = zero_points[0];
  }
  return true;
}

static bool is_valid_uniform(qo_quantization uniform) {
  int64_t bits = uniform.bits;
  if (bits > 32 || uniform.count == 0) return false;
  int64_t lowest = uniform.is_signed ? -((int64_t)1 << bits) / 2 : 0;
  for (int64_t i = 0; i < uniform.count; ++i)
    if (!isfinite(uniform.scales[i]) || uniform.scales[i] <= 0) return false;
  return lowest <= uniform.storage_min && uniform.storage_min < uniform.storage_max &&
         uniform.storage_max < lowest + ((int64_t)1 << bits);
}

static MlirAttribute join_uniform(const qo_vhlo_form *form, MlirContext context,
                                  const MlirAttribute *fields) {
  uniform_layout at = has_axis(form) ? per_axis : per_tensor;
  MlirAttribute scale_list = fields[at.scales], zero_point_list = fields[at.zero_points];
  MlirType storage = qo_as_type(fields[STORAGE]), expressed = qo_as_type(fields[EXPRESSED]);
  if (!mlirTypeIsAInteger(storage) || !mlirTypeIsAFloat(expressed)) return invalid;
  int64_t axis = -1;
  if (has_axis(form)) {
    axis = qo_as_int(fields[at.axis]);
    if (axis < 0 || axis > INT32_MAX || qo_list_size(scale_list) != qo_list_size(zero_point_list))
      return invalid;
  } else {
    scale_list = qo_array_attr(context, &fields[at.scales], 1);
    zero_point_list = qo_array_attr(context, &fields[at.zero_points], 1);
  }
  QO_SCRATCH(arena);
  int64_t count = qo_list_size(scale_list), *zero_points = QO_NEW(&arena, int64_t, count);
  double *scales = QO_NEW(&arena, double, count);
  for (int64_t i = 0; i < count; ++i) {
    scales[i] = qo_as_float(qo_attr_at(scale_list, i));
    zero_points[i] = qo_as_int(qo_attr_at(zero_point_list, i));
  }
  qo_quantization uniform = {.bits = qo_bit_width(storage),
                             .spells_sign = !mlirIntegerTypeIsSignless(storage),
                             .is_signed = qo_as_int(fields[FLAGS]) & 1,
                             .storage_min = qo_as_int(fields[at.min]),
                             .storage_max = qo_as_int(fields[at.max]),
                             .axis = axis,
                             .count = count,
                             .scales = scales,
                             .zero_points = zero_points};
  return is_valid_uniform(uniform) ? mlirTypeAttrGet(qo_quantized_type(expressed, uniform))
                                   : invalid;
}

//===--- Tensors and buffers ------------------------------------------------------------------===//

static bool is_element_type(MlirType type) {
  return mlirTypeIsAInteger(type) || mlirTypeIsAFloat(type) || mlirTypeIsAIndex(type) ||
         mlirTypeIsAComplex(type) || (!mlirTypeIsAShaped(type) && qo_is_quantized(type));
}

static bool is_shape(MlirAttribute sizes) {
  for (int64_t i = 0; i < qo_list_size(sizes); ++i)
    if (qo_int_at(sizes, i) < 0 && qo_int_at(sizes, i) != QO_DYNAMIC) return false;
  return qo_list_size(sizes) <= QO_MAX_RANK;
}

static void split_shaped(MlirType type, MlirAttribute *out_fields) {
  qo_dims shape = {0};
  for (int64_t i = 0; i < mlirShapedTypeGetRank(type); ++i)
    qo_dims_push(&shape, mlirShapedTypeGetDimSize(type, i));
  out_fields[0] = qo_int_list_attr(mlirTypeGetContext(type), shape);
  out_fields[1] = mlirTypeAttrGet(mlirShapedTypeGetElementType(type));
}

static bool split_tensor(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                         MlirAttribute *out_fields) {
  if (!mlirTypeIsARankedTensor(qo_as_type(plain))) return false;
  out_fields[0] = mlirRankedTensorTypeGetEncoding(qo_as_type(plain));
  split_shaped(qo_as_type(plain), out_fields + 1);
  return true;
}

static MlirAttribute join_tensor(const qo_vhlo_form *form QO_UNUSED, MlirContext context QO_UNUSED,
                                 const MlirAttribute *fields) {
  MlirType element = qo_as_type(fields[2]);
  if (!is_shape(fields[1]) || !is_element_type(element)) return invalid;
  qo_dims shape = qo_as_dims(fields[1]);
  const qo_attr_def *encoding = qo_attr_row(fields[0]);
  qo_error error;
  if (encoding && encoding->verify_encoding && !encoding->verify_encoding(fields[0], shape, &error))
    return invalid;
  return mlirTypeAttrGet(mlirRankedTensorTypeGet(shape.count, shape.at, element, fields[0]));
}

static bool split_unranked(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                           MlirAttribute *out_fields) {
  if (!mlirTypeIsAUnrankedTensor(qo_as_type(plain))) return false;
  out_fields[0] = mlirTypeAttrGet(qo_element_type(qo_as_type(plain)));
  return true;
}

static MlirAttribute join_unranked(const qo_vhlo_form *form QO_UNUSED,
                                   MlirContext context QO_UNUSED, const MlirAttribute *fields) {
  MlirType element = qo_as_type(fields[0]);
  return is_element_type(element) ? mlirTypeAttrGet(qo_unranked_type(element)) : invalid;
}

static MlirAttribute join_buffer(const qo_vhlo_form *form QO_UNUSED, MlirContext context QO_UNUSED,
                                 const MlirAttribute *fields) {
  MlirType element = qo_as_type(fields[1]);
  if (!is_shape(fields[0]) || !is_element_type(element) || qo_is_quantized(element)) return invalid;
  qo_dims shape = qo_as_dims(fields[0]);
  return mlirTypeAttrGet(
      mlirMemRefTypeContiguousGet(element, shape.count, shape.at, (MlirAttribute){0}));
}

static bool split_buffer(const qo_vhlo_form *form, MlirAttribute plain, MlirAttribute *out_fields) {
  if (!mlirTypeIsAMemRef(qo_as_type(plain))) return false;
  split_shaped(qo_as_type(plain), out_fields);
  // A buffer has no room for a layout or a memory space.
  return QO_SAME(join_buffer(form, mlirAttributeGetContext(plain), out_fields), plain);
}

//===--- Lists of types -----------------------------------------------------------------------===//

static bool split_function(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                           MlirAttribute *out_fields) {
  MlirType type = qo_as_type(plain);
  if (!mlirTypeIsAFunction(type)) return false;
  MlirContext context = mlirTypeGetContext(type);
  QO_SCRATCH(arena);
  out_fields[0] = qo_type_list_attr(&arena, context, qo_function_inputs(&arena, type));
  out_fields[1] = qo_type_list_attr(&arena, context, qo_function_results(&arena, type));
  return true;
}

static MlirAttribute join_function(const qo_vhlo_form *form QO_UNUSED, MlirContext context,
                                   const MlirAttribute *fields) {
  QO_SCRATCH(arena);
  MlirType type = qo_function_type(context, qo_as_type_list(&arena, fields[0]),
                                   qo_as_type_list(&arena, fields[1]));
  return mlirTypeAttrGet(type);
}

static bool split_tuple(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                        MlirAttribute *out_fields) {
  MlirType type = qo_as_type(plain);
  if (!mlirTypeIsATuple(type)) return false;
  QO_SCRATCH(arena);
  out_fields[0] =
      qo_type_list_attr(&arena, mlirTypeGetContext(type), qo_hlo_tuple_types(&arena, type));
  return true;
}

static MlirAttribute join_tuple(const qo_vhlo_form *form QO_UNUSED, MlirContext context,
                                const MlirAttribute *fields) {
  QO_SCRATCH(arena);
  qo_types types = qo_as_type_list(&arena, fields[0]);
  MlirType type = mlirTupleTypeGet(context, types.count, types.at);
  return mlirTypeAttrGet(type);
}

static bool split_future(const qo_vhlo_form *form QO_UNUSED, MlirAttribute plain,
                         MlirAttribute *out_fields) {
  if (qo_type_row(qo_as_type(plain)) != &qo_hlo_future_row) return false;
  out_fields[0] = qo_type_parameter(qo_as_type(plain), 0);
  return true;
}

static MlirAttribute join_future(const qo_vhlo_form *form QO_UNUSED, MlirContext context,
                                 const MlirAttribute *fields) {
  return mlirTypeAttrGet(qo_custom_type(context, &qo_hlo_future_row, fields, 1));
}

//===--- The table ----------------------------------------------------------------------------===//

#define TYPE(mnemonic, hooks, ...)                                                                 \
  &(const qo_type_def){                                                                            \
      "vhlo", mnemonic, qo_vhlo_parse_type, qo_vhlo_print_type,                                    \
      .details = &(const qo_vhlo_form){.split = split_##hooks, .join = join_##hooks, __VA_ARGS__}}
#define SCALAR(name, ...) TYPE(name "_v1", scalar, .spelling = name, __VA_ARGS__)

const qo_type_def *const qo_vhlo_type_rows[] = {
    TYPE("tensor_v1", tensor, .code = 20, .syntax = "<$1$2%, $0>",
         .fields = {QO_VHLO_ENCODING, QO_VHLO_SHAPE, QO_VHLO_TYPE}),
    TYPE("unranked_tensor_v1", unranked, .code = 25, .syntax = "<$0>", .fields = {QO_VHLO_TYPE}),
    TYPE("buffer_v1", buffer, .code = 41, .since = QO_VHLO_VERSION(1, 13), .syntax = "<$0$1>",
         .fields = {QO_VHLO_SHAPE, QO_VHLO_TYPE}),
    TYPE("func_v1", function, .code = 8, .syntax = "<($0) -> $1>",
         .fields = {QO_VHLO_LIST + QO_VHLO_TYPE, QO_VHLO_LIST + QO_VHLO_TYPE}),
    TYPE("tuple_v1", tuple, .code = 23, .syntax = "<$0>", .fields = {QO_VHLO_LIST + QO_VHLO_TYPE}),
    TYPE("future_v1", future, .code = 42, .since = QO_VHLO_VERSION(1, 15), .syntax = "<$0>",
         .fields = {QO_VHLO_LIST + QO_VHLO_TYPE}),
    TYPE("complex_v1", complex, .code = 1, .syntax = "<$0>", .fields = {QO_VHLO_TYPE}),
    TYPE("quant_v1", uniform, .code = 24, .syntax = "<$1:$2, $3:$4, $5:$6, $0>",
         .fields = {QO_VHLO_UNSIGNED, QO_VHLO_TYPE, QO_VHLO_TYPE, QO_VHLO_DOUBLE, QO_VHLO_SIGNED,
                    QO_VHLO_SIGNED, QO_VHLO_SIGNED}),
    TYPE("quant_per_axis_v1", uniform, .code = 30, .since = QO_VHLO_VERSION(0, 18),
         .syntax = "<$1:$2, $3, [$6], [$7], $4:$5, $0>",
         .fields = {QO_VHLO_UNSIGNED, QO_VHLO_TYPE, QO_VHLO_TYPE, QO_VHLO_UNSIGNED, QO_VHLO_SIGNED,
                    QO_VHLO_SIGNED, QO_VHLO_LIST + QO_VHLO_DOUBLE, QO_VHLO_LIST + QO_VHLO_SIGNED}),

    SCALAR("f32", .code = 4),
    SCALAR("f64", .code = 5),
    SCALAR("f16", .code = 3),
    SCALAR("bf16", .code = 2),
    TYPE("bool_v1", scalar, .spelling = "i1", .code = 0),
    SCALAR("i2", .code = 31, .since = QO_VHLO_VERSION(1, 2)),
    SCALAR("i4", .code = 10),
    SCALAR("i8", .code = 11),
    SCALAR("i16", .code = 12),
    SCALAR("i32", .code = 13),
    SCALAR("i64", .code = 14),
    SCALAR("ui2", .code = 32, .since = QO_VHLO_VERSION(1, 2)),
    SCALAR("ui4", .code = 15),
    SCALAR("ui8", .code = 16),
    SCALAR("ui16", .code = 17),
    SCALAR("ui32", .code = 18),
    SCALAR("ui64", .code = 19),
    SCALAR("index", .code = 9),
    SCALAR("f4E2M1FN", .code = 37, .since = QO_VHLO_VERSION(1, 8)),
    SCALAR("f6E2M3FN", .code = 38, .since = QO_VHLO_VERSION(1, 8)),
    SCALAR("f6E3M2FN", .code = 39, .since = QO_VHLO_VERSION(1, 8)),
    SCALAR("f8E3M4", .code = 36, .since = QO_VHLO_VERSION(1, 7)),
    SCALAR("f8E4M3", .code = 35, .since = QO_VHLO_VERSION(1, 7)),
    SCALAR("f8E4M3FN", .code = 6),
    SCALAR("f8E4M3FNUZ", .code = 27, .since = QO_VHLO_VERSION(0, 10)),
    SCALAR("f8E4M3B11FNUZ", .code = 29, .since = QO_VHLO_VERSION(0, 11)),
    SCALAR("f8E5M2", .code = 7),
    SCALAR("f8E5M2FNUZ", .code = 28, .since = QO_VHLO_VERSION(0, 10)),
    SCALAR("f8E8M0FNU", .code = 40, .since = QO_VHLO_VERSION(1, 8)),
    // StableHLO itself spells this mnemonic with 31.
    TYPE("tf31_v1", scalar, .spelling = "tf32", .code = 34, .since = QO_VHLO_VERSION(1, 6)),
    SCALAR("none", .code = 33, .since = QO_VHLO_VERSION(1, 6)),
    TYPE("token_v1", scalar, .spelling = "!stablehlo.token", .code = 22),
    NULL,
};
