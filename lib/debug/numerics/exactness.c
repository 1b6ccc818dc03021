// Where an op's operands carry no float error, so that no flip of its result can be excused.
#include "lib/bridge/bridge.h"
#include "lib/debug/numerics/trace.h"
#include "quant-opt/func.h"

#include <math.h>
#include <string.h>

// How many ops back a value may be from one that both runs have.
enum { MAX_DEPTH = 4 };
// A constant of one side alone with more bits than this was probably rounded when it was computed.
enum { ROUND_NUMBER_BITS = 12 };

static bool holds_round_numbers(qo_tensor *x) {
  for (int64_t i = 0; i < x->count; ++i) {
    int exponent;
    double bits = ldexp(frexp(qo_tensor_double(x, i), &exponent), ROUND_NUMBER_BITS);
    if (isfinite(bits) && bits != floor(bits)) return false;
  }
  return true;
}

static bool has_quantized_types(MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (qo_is_quantized(qo_operand_type(op, i))) return true;
  return qo_is_quantized(qo_result_type(op, 0));
}

// Such an op rounds a product of its own, which two implementations need not compute alike. Only a
// plain cast whose scale is a power of two leaves them no choice.
static bool scales_inexactly(qo_arena *arena, MlirOperation op) {
  qo_quantization q = qo_quantization_of(arena, qo_result_type(op, 0));
  int exponent;
  if (q.count == 1 && qo_operand_count(op) == 1 && qo_is_float(qo_operand_type(op, 0)) &&
      strstr(qo_name(op), "quant") && frexp(q.scales[0], &exponent) == 0.5)
    return false;
  return has_quantized_types(op) || strstr(qo_name(op), "Quant");
}

// What `x` would be had the ops of this side alone computed in f64. NULL if there is no telling.
static qo_tensor *precise_value(qo_trace *trace, qo_tensor *x, int64_t depth) {
  qo_workspace *ws = trace->ws;
  if (!qo_dtype_is_float(x->dtype)) return x;
  const qo_traced *origin = qo_map_get(&trace->origins, x);
  if (!origin || origin->is_matched) return qo_convert(ws, x, QO_F64);
  MlirOperation op = origin->op;
  if (qo_is_constant_op(op)) return holds_round_numbers(x) ? qo_convert(ws, x, QO_F64) : NULL;
  if (depth == 0 || x->dtype == QO_F64 || qo_result_count(op) != 1 || !qo_is_pure(op) ||
      mlirOperationGetNumRegions(op) || *qo_symbol_references(&trace->arena, op) ||
      scales_inexactly(&trace->arena, op))
    return NULL;
  qo_tensor **operands = QO_NEW(&trace->arena, qo_tensor *, origin->operands.count);
  for (int64_t i = 0; i < origin->operands.count; ++i) {
    operands[i] = precise_value(trace, origin->operands.at[i], depth - 1);
    if (!operands[i]) return NULL;
  }
  MlirType type =
      qo_with_element_type(qo_result_type(op, 0), qo_dtype_type(qo_context(op), QO_F64));
  MlirOperation wide = qo_bridge_clone_onto(op, QO_TYPES(type), qo_operands(&trace->arena, op));
  qo_tensor *result = NULL;
  bool has_run = qo_evaluate_op(ws, wide, (qo_tensors){operands, origin->operands.count}, &result);
  mlirOperationDestroy(wide);
  return has_run ? result : NULL;
}

// One truth for each element of `shape`, or for all of them where they do not correspond.
static qo_tensor *spread(qo_workspace *ws, qo_tensor *truths, qo_dims shape) {
  qo_dims both;
  if (truths && !(qo_dims_broadcast(truths->shape, shape, &both) && qo_dims_equal(both, shape)))
    truths = qo_reduce(ws, QO_AND, truths, qo_dims_range(0, truths->shape.count));
  return qo_broadcast_to(ws, truths, shape);
}

qo_tensor *qo_find_exact_elements(qo_trace *trace, const qo_traced *value) {
  qo_workspace *ws = trace->ws;
  if (scales_inexactly(&trace->arena, value->op)) return NULL;
  qo_dims shape = value->value.stored->shape;
  qo_tensor *is_exact = qo_fill(ws, QO_I1, shape, 1);
  for (int64_t i = 0; is_exact && i < value->operands.count; ++i) {
    qo_tensor *x = value->operands.at[i];
    if (!qo_dtype_is_float(x->dtype)) continue;
    qo_tensor *is_same =
        qo_compare(ws, QO_EQ, qo_convert(ws, x, QO_F64), precise_value(trace, x, MAX_DEPTH));
    is_exact = qo_binary(ws, QO_AND, is_exact, spread(ws, is_same, shape));
  }
  is_exact = qo_compute(ws, is_exact);
  qo_workspace_clear_error(ws);
  return is_exact;
}
