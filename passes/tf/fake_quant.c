#include "passes/tf/fake_quant.h"

#include "dialects/tf/fake_quant.h"
#include "lib/quant/params.h"
#include "lib/tensor/fake_quant.h"
#include "quant-opt/pattern.h"

#include <inttypes.h>
#include <math.h>

static MlirType refuse(qo_builder *b, const char *reason) {
  qo_decline(b, "%s", reason);
  return (MlirType){0};
}

static qo_quant_params exact_params(qo_workspace *ws, const qo_tf_fake_quant *op, qo_range range,
                                    qo_levels levels, qo_dtype real) {
  qo_quant_params params = qo_params_for_fake_quant(range, levels);
  qo_nudged_range grid =
      qo_nudge_range(ws, qo_fill(ws, real, QO_NO_DIMS, range.min),
                     qo_fill(ws, real, QO_NO_DIMS, range.max), op->bits, op->narrow_range);
  double scale = grid.zero_point ? qo_tensor_double(grid.scale, 0) : 0;
  // An empty range gives zeros, which any type holds.
  if (!(scale > 0) || !isfinite(scale)) return params;
  params.scale = scale;
  params.zero_point = qo_tensor_int(grid.zero_point, 0) - (INT64_C(1) << (op->bits - 1));
  return params;
}

static void explain_doubts(qo_builder *b, MlirOperation op, unsigned doubts,
                           bool zero_point_moved) {
  if (doubts & QO_DOUBT_MOVED_TO_ZERO) qo_explain(b, op, "the range was moved to hold zero");
  if (doubts & QO_DOUBT_DEGENERATE)
    qo_explain(b, op, "the range is empty, so its scale is made up");
  if (zero_point_moved)
    qo_explain(b, op, "the zero point is a tie, and rounds the other way than in the op");
}

MlirType qo_fake_quant_type(qo_builder *b, MlirOperation op, qo_fake_quant_fidelity fidelity) {
  qo_tf_fake_quant fake;
  if (!qo_tf_fake_quant_of(b->arena, op, &fake)) return refuse(b, "the range is no constant");
  MlirType type = qo_result_type(op, 0);
  if (!qo_is_float(type) || qo_bit_width(type) < 16)
    return refuse(b, "its elements are no floats of 16 bits or more");
  if (fake.is_per_channel && qo_rank(type) < 1) return refuse(b, "the result's rank is unknown");
  if (fake.count == 0 ||
      !qo_sizes_compatible(fake.count, fake.is_per_channel ? qo_dim(type, -1) : 1))
    return refuse(b, "the number of ranges does not fit the result");

  int64_t width = qo_storage_width(fake.bits);
  bool exact = fidelity == QO_TYPE_EXACT, zero_point_moved = false;
  qo_levels levels = qo_levels_of(exact ? fake.bits : width, true, fake.narrow_range);
  double *scales = QO_NEW(b->arena, double, fake.count);
  int64_t *zero_points = QO_NEW(b->arena, int64_t, fake.count);
  qo_dtype real = qo_bit_width(type) > 32 ? QO_F64 : QO_F32; // As the op computes its grid.
  unsigned doubts = 0;
  for (int64_t i = 0; i < fake.count; ++i) {
    qo_range range = {fake.min[i], fake.max[i]};
    if (!(range.min <= range.max)) return refuse(b, "the range ends before it starts");
    qo_quant_params own = exact_params(qo_builder_workspace(b), &fake, range, levels, real);
    qo_quant_params params = exact ? own : qo_params_for_fake_quant(range, levels);
    if (fidelity == QO_TYPE_OWN_ZERO_POINT && width == fake.bits)
      params.zero_point = own.zero_point;
    scales[i] = params.scale;
    zero_points[i] = params.zero_point;
    doubts |= params.doubts;
    zero_point_moved |= width == fake.bits && params.zero_point != own.zero_point;
  }
  explain_doubts(b, op, doubts, zero_point_moved);
  if (!exact && width != fake.bits)
    qo_explain(b, op, "%" PRId64 " bits were widened to %" PRId64 ", which is another grid",
               fake.bits, width);
  return qo_quantized_type(type, (qo_quantization){
                                     .bits = width,
                                     .is_signed = true,
                                     .storage_min = levels.min,
                                     .storage_max = levels.max,
                                     .axis = fake.is_per_channel ? qo_rank(type) - 1 : -1,
                                     .count = fake.count,
                                     .scales = scales,
                                     .zero_points = zero_points,
                                 });
}
