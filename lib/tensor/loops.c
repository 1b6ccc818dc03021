// Choosing the loop for an element type.
#include "lib/tensor/loops.h"

static qo_arithmetic narrowest_loop(const qo_loops *loops, qo_dtype dtype) {
  if (dtype == QO_I1) return (qo_arithmetic){loops->i1, QO_I1};
  if (qo_dtype_is_complex(dtype)) return (qo_arithmetic){NULL, dtype};
  if (qo_dtype_is_float(dtype))
    return loops->f32 && dtype != QO_F64 ? (qo_arithmetic){loops->f32, QO_F32}
                                         : (qo_arithmetic){loops->f64, QO_F64};
  if (dtype == QO_U64) return (qo_arithmetic){loops->u64 ? loops->u64 : loops->i64, QO_U64};
  return loops->i32 && qo_dtype_highest(dtype) <= INT32_MAX ? (qo_arithmetic){loops->i32, QO_I32}
                                                            : (qo_arithmetic){loops->i64, QO_I64};
}

bool qo_pick_loop(qo_workspace *ws, const qo_loops *loops, qo_dtype dtype,
                  qo_arithmetic *out_arithmetic) {
  *out_arithmetic = narrowest_loop(loops, dtype);
  if (out_arithmetic->loop && dtype != QO_TUPLE) return true;
  qo_refuse(ws, "%s is not defined for elements of type %s", loops->name, qo_dtype_name(dtype));
  return false;
}

qo_tensor *qo_map_widened(qo_workspace *ws, const qo_loops *loops, bool is_predicate, int64_t count,
                          qo_tensor *const *inputs) {
  for (int64_t i = 0; i < count; ++i)
    if (!qo_require_same_dtype(ws, inputs[0], inputs[i])) return NULL;
  qo_arithmetic wide;
  if (!qo_pick_loop(ws, loops, inputs[0]->dtype, &wide)) return NULL;
  qo_tensor *widened[QO_MAX_INPUTS];
  for (int64_t i = 0; i < count; ++i) widened[i] = qo_convert(ws, inputs[i], wide.dtype);
  qo_elementwise map = {.loop = wide.loop, .parameter = inputs[0]->dtype};
  if (wide.dtype == QO_I32) map.lane = loops->i32_lane;
  if (wide.dtype == QO_F32) map.lane = loops->f32_lane;
  return qo_map_loop(ws, map, is_predicate ? QO_I1 : wide.dtype, count, widened);
}
