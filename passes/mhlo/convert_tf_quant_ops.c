// -quant-convert-tf-quant-ops-to-mhlo. Between two ops, a quantized value is held as its integers.
#include "dialects/tf/emit.h"
#include "dialects/tf/uniform_ops.h"
#include "dialects/tf_type/types.h"
#include "lib/ir/validity.h"
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

#include <math.h>

//===--- Types --------------------------------------------------------------------------------===//

static const char *prefixed(qo_builder *b, const char *prefix, const char *name) {
  return qo_arena_printf(b->arena, "%s%s", prefix, name);
}

static MlirAttribute constant_operand(qo_builder *b, MlirOperation op, const char *prefix,
                                      const char *name) {
  return qo_constant(qo_operand(op, qo_operand_group(op, prefixed(b, prefix, name)).first));
}

// `type`, a tensor of qints, with the parameters that `op` has under `prefix`. Null after an error.
static MlirType quantized_type(qo_builder *b, MlirOperation op, const char *prefix, MlirType type) {
  MlirAttribute scales = constant_operand(b, op, prefix, "scales");
  MlirAttribute zero_points = constant_operand(b, op, prefix, "zero_points");
  int64_t count = qo_list_size(scales);
  if (!count || count != qo_list_size(zero_points)) {
    qo_op_error(op, "needs as many constant %sscales as constant %szero_points", prefix, prefix);
    return (MlirType){0};
  }
  MlirType storage = qo_tf_storage_type(type);
  qo_quantization q = qo_signed_storage(qo_bit_width(storage), false);
  q.is_signed = !qo_is_unsigned(storage);
  int64_t lowest = q.is_signed ? q.storage_min : 0,
          highest = lowest + (q.storage_max - q.storage_min);
  q.storage_min = qo_attr_int(op, prefixed(b, prefix, "quantization_min_val"));
  q.storage_max = qo_attr_int(op, prefixed(b, prefix, "quantization_max_val"));
  q.axis = qo_attr_int(op, prefixed(b, prefix, "quantization_axis"));
  q.count = count;
  double *scale = QO_NEW(b->arena, double, count);
  int64_t *zero_point = QO_NEW(b->arena, int64_t, count);
  bool is_valid = lowest <= q.storage_min && q.storage_min < q.storage_max &&
                  q.storage_max <= highest && q.axis >= -1;
  for (int64_t i = 0; i < count; ++i) {
    scale[i] = qo_float_at(scales, i);
    zero_point[i] = qo_int_at(zero_points, i);
    is_valid &= scale[i] > 0 && isfinite(scale[i]) && q.storage_min <= zero_point[i] &&
                zero_point[i] <= q.storage_max;
  }
  q.scales = scale;
  q.zero_points = zero_point;
  if (is_valid && qo_quantization_fits(q, qo_shape(type)))
    return qo_with_element_type(type, qo_quantized_type(qo_f32_type(b->context), q));
  qo_op_error(op, "has %sscales, zero points, limits or an axis that do not suit %s", prefix,
              qo_type_text(type));
  return (MlirType){0};
}

//===--- Values -------------------------------------------------------------------------------===//

// Until its users are rewritten too, a rewritten op is followed by a tf.Cast back to its qint.
static void replace_with_stored(qo_builder *b, MlirOperation op, MlirValue stored) {
  qo_replace(b, op, qo_tf_cast_if_needed(b, stored, qo_result_type(op, 0)));
}

static MlirValue stored_value(qo_builder *b, MlirValue x) {
  MlirType storage = qo_tf_storage_type(qo_type(x));
  MlirValue source = qo_operand(qo_match(x, "tf.Cast"), 0);
  if (qo_tf_is_qint(qo_type(x)) && QO_SAME(qo_type(source), storage)) return source;
  return qo_tf_cast_if_needed(b, x, storage);
}

// Floats stay as they are. Null after an error.
static MlirValue quantized_operand(qo_builder *b, MlirOperation op, int64_t index,
                                   const char *prefix) {
  MlirValue x = qo_operand(op, index);
  if (!qo_tf_is_qint(qo_type(x))) return x;
  MlirType type = quantized_type(b, op, prefix, qo_type(x));
  if (QO_IS_NULL(type)) return (MlirValue){0};
  MlirAttribute value = qo_attr(qo_match(x, "tf.Const"), "value");
  if (!qo_tf_is_tensor_proto(value))
    return qo_emit(b, "bitcast_convert", type, QO_VALUES(stored_value(b, x)), QO_NO_ATTRS);
  qo_error error;
  value = qo_tf_tensor_proto_decode(value, &error);
  if (QO_IS_NULL(value)) {
    qo_op_error(qo_def(x), "cannot be read: %s", error.message);
    return (MlirValue){0};
  }
  return qo_emit(b, "constant", qo_with_shape(type, qo_shape(mlirAttributeGetType(value))),
                 QO_NO_VALUES, QO_ATTRS({"value", value}));
}

//===--- Ops ----------------------------------------------------------------------------------===//

// Each gets the op's tensors and its result type with quantized types, and is null after an error.

static MlirValue emit_quantize(qo_builder *b, MlirOperation op QO_UNUSED, const MlirValue *x,
                               MlirType type) {
  return qo_emit(b, qo_is_quantized(type) ? "uniform_quantize" : "uniform_dequantize", type,
                 QO_VALUES(x[0]), QO_NO_ATTRS);
}

static MlirValue emit_dot(qo_builder *b, MlirOperation op QO_UNUSED, const MlirValue *x,
                          MlirType type) {
  return qo_emit(b, "dot", type, QO_VALUES(x[0], x[1]), QO_NO_ATTRS);
}

static MlirValue emit_convolution(qo_builder *b, MlirOperation op, const MlirValue *x,
                                  MlirType type) {
  qo_convolution plan;
  qo_dims shape;
  qo_error error;
  if (!qo_tf_plan_uniform_convolution(op, qo_value_shape(x[0]), qo_value_shape(x[1]), &plan, &shape,
                                      &error)) {
    qo_op_error(op, "%s", error.message);
    return (MlirValue){0};
  }
  if (qo_dims_are_static(plan.window.low) && qo_dims_are_static(plan.window.high))
    return qo_emit_convolution(b, x[0], x[1], &plan, type);
  qo_op_error(op, "needs static spatial sizes for SAME padding");
  return (MlirValue){0};
}

static MlirValue emit_along(qo_builder *b, const char *name, MlirValue x, MlirValue y, qo_dims axes,
                            MlirType type) {
  return qo_build(b, name, type, QO_VALUES(x, y),
                  QO_ATTRS({"broadcast_dimensions", qo_dims_attr(b->context, axes)}));
}

static MlirValue emit_add(qo_builder *b, MlirOperation op QO_UNUSED, const MlirValue *x,
                          MlirType type) {
  int64_t left = qo_value_rank(x[0]), right = qo_value_rank(x[1]), rank = QO_MAX(left, right);
  return emit_along(b, "chlo.broadcast_add", x[0], x[1],
                    qo_dims_range(rank - QO_MIN(left, right), rank), type);
}

static const struct {
  const char *name;
  MlirValue (*emit)(qo_builder *b, MlirOperation op, const MlirValue *x, MlirType type);
  const char *const *operands; // The prefix of each tensor's parameters.
  const char *result;
} rules[] = {
    {"tf.UniformQuantize", emit_quantize, QO_NAMES(""), ""},
    {"tf.UniformDequantize", emit_quantize, QO_NAMES(""), ""},
    {"tf.UniformRequantize", emit_quantize, QO_NAMES("input_"), "output_"},
    {"tf.UniformQuantizedAdd", emit_add, QO_NAMES("lhs_", "rhs_"), "output_"},
    {"tf.UniformQuantizedDot", emit_dot, QO_NAMES("lhs_", "rhs_"), "output_"},
    {"tf.UniformQuantizedDotHybrid", emit_dot, QO_NAMES("", "rhs_"), ""},
    {"tf.UniformQuantizedConvolution", emit_convolution, QO_NAMES("lhs_", "rhs_"), "output_"},
    {"tf.UniformQuantizedConvolutionHybrid", emit_convolution, QO_NAMES("", "rhs_"), ""},
};

static bool check_counterpart(MlirOperation op, MlirValue result) {
  qo_error error;
  return qo_check_validity(qo_def(result), &error) ||
         qo_op_error(op, "has no counterpart with these types: %s", error.message);
}

static bool convert_by_rule(qo_builder *b, MlirOperation op) {
  int64_t rule = 0;
  while (!qo_is(op, rules[rule].name)) ++rule;
  MlirValue x[2];
  for (int64_t i = 0; rules[rule].operands[i]; ++i) {
    x[i] = quantized_operand(b, op, i, rules[rule].operands[i]);
    if (QO_IS_NULL(x[i])) return false;
  }
  MlirType type = qo_result_type(op, 0);
  if (qo_tf_is_qint(type)) type = quantized_type(b, op, rules[rule].result, type);
  MlirValue y = QO_IS_NULL(type) ? (MlirValue){0} : rules[rule].emit(b, op, x, type);
  if (QO_IS_NULL(y) || !check_counterpart(op, y)) return false;
  if (qo_is_quantized(type))
    y = qo_emit(b, "bitcast_convert", qo_tf_storage_type(qo_result_type(op, 0)), QO_VALUES(y),
                QO_NO_ATTRS);
  replace_with_stored(b, op, y);
  return true;
}

// The bounds have the scales of the operand, so the integers can be compared as they are.
static bool convert_clip(qo_builder *b, MlirOperation op) {
  int64_t axis = qo_attr_int(op, "quantization_axis");
  if (axis == -1) axis = qo_rank(qo_result_type(op, 0)) - 1;
  MlirType type = qo_tf_storage_type(qo_result_type(op, 0));
  MlirValue x = stored_value(b, qo_operand(op, 0));
  for (int64_t i = 1; i <= 2; ++i) {
    MlirValue bound = stored_value(b, qo_operand(op, i));
    x = emit_along(b, i == 1 ? "chlo.broadcast_maximum" : "chlo.broadcast_minimum", x, bound,
                   qo_value_rank(bound) == 1 ? QO_DIMS(axis) : QO_NO_DIMS, type);
    if (!check_counterpart(op, x)) return false;
  }
  replace_with_stored(b, op, x);
  return true;
}

static void convert_cast(qo_builder *b, MlirOperation op) {
  MlirValue x = stored_value(b, qo_operand(op, 0));
  replace_with_stored(
      b, op,
      qo_emit(b, "convert", qo_tf_storage_type(qo_result_type(op, 0)), QO_VALUES(x), QO_NO_ATTRS));
}

static bool is_qint_cast(MlirOperation op) {
  return qo_is(op, "tf.Cast") &&
         (qo_tf_is_qint(qo_operand_type(op, 0)) || qo_tf_is_qint(qo_result_type(op, 0)));
}

static bool has_ranks(MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!qo_has_rank(qo_operand_type(op, i))) return false;
  return qo_has_rank(qo_result_type(op, 0));
}

static bool run(qo_builder *b, MlirOperation func) {
  qo_ops ops = qo_collect(b->arena, func, NULL);
  for (const MlirOperation *op = ops.at; op < ops.at + ops.count; ++op) {
    if (!qo_is_tf_uniform_op(*op) && !is_qint_cast(*op)) continue;
    if (!has_ranks(*op))
      return qo_op_error(*op, "needs tensors with a rank: run -tf-shape-inference");
    qo_insert_before(b, *op);
    bool ok = true;
    if (qo_is(*op, "tf.Cast"))
      convert_cast(b, *op);
    else if (qo_is(*op, "tf.UniformQuantizedClipByValue"))
      ok = convert_clip(b, *op);
    else
      ok = convert_by_rule(b, *op);
    if (!ok) return false;
  }
  ops = qo_collect(b->arena, func, "tf.Cast");
  for (const MlirOperation *op = ops.at; op < ops.at + ops.count; ++op)
    if (is_qint_cast(*op) && qo_is_unused(qo_result(*op, 0))) qo_erase(b, *op);
  return true;
}

const qo_pass_def qo_convert_tf_quant_ops_pass = {
    .name = "quant-convert-tf-quant-ops-to-mhlo",
    .summary = "Turn the tf.Uniform* ops into MHLO ops on quantized types",
    .description =
        "Scales and zero points must be constants, and tensors need a rank. Between the "
        "new ops, `mhlo.bitcast_convert` gives the values as integers, and a `tf.Cast` "
        "of a `qint` becomes `mhlo.convert`. After `-convert-tf-quant-types` no `qint` is left.\n\n"
        "Results can change: MHLO rounds ties to even, and its hybrid products do not "
        "quantize their input.",
    .anchor = "func.func",
    .promise = QO_LOSSY,
    .run = run,
    .spelling = "mhlo",
};
