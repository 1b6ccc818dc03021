#include "passes/stablehlo/foldable_shapes.h"

#include "dialects/stablehlo/scalar_regions.h"
#include "quant-opt/emit.h"

#include <string.h>

static bool holds_sizes(MlirValue value) {
  MlirType type = qo_type(value);
  return qo_is_integer(type) && qo_has_static_shape(type) && qo_element_count(type) > 0 &&
         qo_element_count(type) <= (int64_t)2 * QO_MAX_RANK;
}

static MlirValue emit_element(qo_builder *b, MlirValue x, int64_t index) {
  return qo_emit_slice_axis(b, qo_emit_reshape(b, x, QO_DIMS(qo_element_count(qo_type(x)))), 0,
                            index, 1);
}

// Each of these gives null to leave the op as it is.

static MlirValue spell_reduction(qo_builder *b, MlirOperation op) {
  qo_binary_op kernel;
  if (qo_value_rank(qo_result(op, 0)) != 0 || !qo_hlo_body_kernel(qo_block(op, 0), &kernel) ||
      kernel == QO_REPLACE)
    return (MlirValue){0};
  const char *name = strchr(qo_name(qo_def(qo_operand(qo_last_op(qo_block(op, 0)), 0))), '.') + 1;
  MlirType type = qo_result_type(op, 0);
  MlirValue x = qo_emit_convert(b, qo_operand(op, 0), type),
            total = qo_emit_convert(b, qo_operand(op, 1), type);
  for (int64_t i = 0; i < qo_element_count(qo_type(x)); ++i)
    total = qo_emit_binary(b, name, total, qo_emit_reshape(b, emit_element(b, x, i), QO_NO_DIMS));
  return total;
}

// The values of an op's tree of constants, or NULL.
static qo_tensor *evaluate(qo_builder *b, MlirValue value, int64_t depth) {
  MlirOperation op = qo_def(value);
  if (qo_is_constant_op(op)) return qo_const_tensor(b, value);
  if (!depth || qo_result_count(op) != 1 || !qo_is_pure(op)) return NULL;
  qo_tensor **inputs = QO_NEW(b->arena, qo_tensor *, qo_operand_count(op)), *result;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    inputs[i] = evaluate(b, qo_operand(op, i), depth - 1);
    if (!inputs[i]) return NULL;
  }
  return qo_evaluate_op(qo_builder_workspace(b), op, (qo_tensors){inputs, qo_operand_count(op)},
                        &result)
             ? result
             : NULL;
}

// Running the op on the positions of its elements shows where each of them goes. The position
// behind the last stands for a pad's value.
static MlirValue spell_movement(qo_builder *b, MlirOperation op) {
  enum { INDEX_DEPTH = 6 };
  qo_workspace *ws = qo_builder_workspace(b);
  MlirValue x = qo_operand(op, 0);
  int64_t count = qo_element_count(qo_type(x));
  qo_dtype dtype;
  if (qo_bit_width(qo_type(x)) < 8 || !qo_dtype_of(qo_type(x), &dtype)) return (MlirValue){0};
  qo_tensor *inputs[] = {qo_reshape(ws, qo_iota(ws, dtype, QO_DIMS(count), 0), qo_value_shape(x)),
                         qo_is(op, "stablehlo.pad") ? qo_scalar_int(ws, dtype, count)
                                                    : evaluate(b, qo_operand(op, 1), INDEX_DEPTH)};
  qo_tensor *sources;
  if (!inputs[1] || !qo_evaluate_op(ws, op, (qo_tensors){inputs, QO_COUNT(inputs)}, &sources) ||
      !qo_compute(ws, sources))
    return (MlirValue){0};
  MlirValue *parts = QO_NEW(b->arena, MlirValue, sources->count);
  for (int64_t i = 0; i < sources->count; ++i) {
    int64_t source = qo_tensor_int(sources, i);
    parts[i] = source < count ? emit_element(b, x, source) : emit_element(b, qo_operand(op, 1), 0);
  }
  return qo_emit_reshape(b, qo_emit_concat(b, (qo_values){parts, sources->count}, 0),
                         sources->shape);
}

static MlirValue spell_out(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  if (qo_is(op, "stablehlo.negate")) return QO_FORMULA(b, "0 - x", {"x", x});
  if (qo_is(op, "stablehlo.abs")) return QO_FORMULA(b, "maximum(x, 0 - x)", {"x", x});
  if (qo_is(op, "stablehlo.reduce")) return spell_reduction(b, op);
  return QO_IS_ANY(op, "stablehlo.gather", "stablehlo.pad") ? spell_movement(b, op)
                                                            : (MlirValue){0};
}

// The position of an op's first operand that gives sizes, or -1.
static int64_t first_size_operand(MlirOperation op) {
  if (qo_is(op, "stablehlo.dynamic_iota")) return 0;
  if (QO_IS_ANY(op, "stablehlo.dynamic_broadcast_in_dim", "stablehlo.dynamic_reshape",
                "stablehlo.real_dynamic_slice"))
    return 1;
  return QO_IS_ANY(op, "stablehlo.dynamic_conv", "stablehlo.dynamic_gather",
                   "stablehlo.dynamic_pad")
             ? 2
             : -1;
}

// From the last op to the first, so that each is seen after all that use it.
void qo_make_shapes_foldable(qo_builder *b, MlirOperation module) {
  qo_ops ops = qo_collect(b->arena, module, NULL);
  qo_map gives_sizes = {0};
  for (int64_t i = ops.count - 1; i >= 0; --i) {
    MlirOperation op = ops.at[i];
    bool is_arithmetic = qo_map_get(&gives_sizes, op.ptr);
    for (int64_t j = is_arithmetic ? 0 : first_size_operand(op); j >= 0 && j < qo_operand_count(op);
         ++j) {
      MlirOperation source = qo_def(qo_operand(op, j));
      if (qo_result_count(source) == 1 && holds_sizes(qo_operand(op, j)))
        qo_map_add(b->arena, &gives_sizes, source.ptr);
    }
    if (!is_arithmetic || !qo_operand_count(op) || !holds_sizes(qo_operand(op, 0))) continue;
    qo_insert_before(b, op);
    MlirValue spelled = spell_out(b, op);
    if (!QO_IS_NULL(spelled)) qo_replace(b, op, spelled);
  }
}
