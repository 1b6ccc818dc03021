// Decides where a calibrated model rounds its activations: only where an integer op reads them.
#include "passes/quantize/calibration_points.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/quantizer.h"
#include "passes/quantize/weighted_op.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

#include <math.h>

// A bias beyond this many times the range of its layer's result is a mask. In 32 bits it would
// leave no precision to the products.
#define MASK_FACTOR 1000

typedef QO_LIST(MlirOperation) op_list;

static bool is_integer_layer(qo_builder *b, MlirOperation op) {
  return qo_needs_ranges(b, op) && !qo_float_reason(b, op);
}

static MlirOperation stats_after(MlirValue value) {
  MlirOperation user = qo_only_user(value);
  return qo_is(user, QO_STATS) ? user : (MlirOperation){0};
}

//===--- Where a result goes ------------------------------------------------------------------===//

// Whether the activation `op` leaves all of `range` as it is. Its bounds may differ by channel.
static bool is_idle(qo_builder *b, MlirOperation op, qo_range range) {
  qo_range bounds;
  return qo_tightest_bounds(b, op, &bounds) && bounds.min <= range.min &&
         bounds.max >= range.max * (1 - 1e-6);
}

// The stats op whose range `value` can be rounded to, because only integer layers read it, be that
// through ops that work on stored integers. Adds the idle activations on the way to `idle`.
static MlirOperation range_at_readers(qo_builder *b, MlirValue value, op_list *idle) {
  MlirOperation stats = stats_after(value), reader = {0};
  int64_t layers = 0, others = 0;
  QO_FOR_EACH_USE(use, QO_IS_NULL(stats) ? value : qo_result(stats, 0)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (qo_role_of(user) == QO_ROLE_SHAPE) continue;
    if (is_integer_layer(b, user)) {
      ++layers;
    } else {
      ++others;
      reader = user;
    }
  }
  if (others == 0)
    return layers > 0 && !qo_has_attr(stats, QO_BITS_ATTR) ? stats : (MlirOperation){0};
  qo_role role = qo_role_of(reader);
  // An average has a far smaller range than what it is taken of.
  bool passes_on =
      (qo_can_share_scale(reader) && role != QO_ROLE_AVERAGE) || role == QO_ROLE_ACTIVATION;
  if (layers > 0 || others > 1 || !passes_on || qo_result_count(reader) != 1)
    return (MlirOperation){0};

  MlirOperation later = range_at_readers(b, qo_result(reader, 0), idle);
  if (QO_IS_NULL(later) || role != QO_ROLE_ACTIVATION) return later;
  if (!is_idle(b, reader, qo_range_of_stats(later))) return (MlirOperation){0};
  QO_PUSH(b->arena, idle, reader);
  return later;
}

static bool has_mask_for_bias(qo_builder *b, const qo_layer *layer, qo_range result) {
  MlirValue bias = qo_operand(layer->site, layer->bias);
  qo_range range;
  if (QO_IS_NULL(qo_constant(bias))) return false;
  return !qo_range_of_constant(b, bias, &range) ||
         fmax(-range.min, range.max) > MASK_FACTOR * (result.max - result.min);
}

//===--- Placing ------------------------------------------------------------------------------===//

static void give_range(qo_builder *b, MlirValue value, qo_range range, qo_map *kept) {
  MlirOperation stats = stats_after(value);
  if (QO_IS_NULL(stats)) {
    qo_insert_after(b, qo_def(value));
    stats = qo_def(qo_build_stats(b, value, range.min, range.max));
    qo_replace_uses_except(b, value, qo_result(stats, 0), stats);
  }
  qo_set_stats_range(b, stats, range);
  qo_map_set(b->arena, kept, stats.ptr, kept);
}

static void place_result(qo_builder *b, const qo_layer *layer, qo_map *kept) {
  MlirValue result = qo_result(layer->site, 0);
  if (!qo_role_has_weights(layer->role)) {
    if (!QO_IS_NULL(stats_after(result))) qo_map_set(b->arena, kept, stats_after(result).ptr, kept);
    return;
  }
  op_list idle = {0};
  MlirOperation stats = range_at_readers(b, result, &idle);
  // Sums of 16-bit products are too wide for a bias in 32 bits.
  qo_precision precision = qo_precision_of(layer->site);
  if (QO_IS_NULL(stats) || precision.activation_bits > 8 || precision.weight_bits > 8 ||
      has_mask_for_bias(b, layer, qo_range_of_stats(stats))) {
    qo_set_attr(b, layer->site, QO_FLOAT_RESULT_ATTR, mlirUnitAttrGet(b->context));
    return;
  }
  qo_range range = qo_range_of_stats(stats);
  give_range(b, result, range, kept);
  for (int64_t i = 0; i < idle.count; ++i) {
    qo_set_attr(b, idle.at[i], QO_IDLE_ATTR, mlirUnitAttrGet(b->context));
    give_range(b, qo_result(idle.at[i], 0), range, kept);
  }
}

// The other users go back to the value itself.
static void keep_for_layers(qo_builder *b, MlirOperation stats) {
  MlirValue ranged = qo_result(stats, 0);
  qo_ops users = qo_users(b->arena, ranged);
  for (int64_t i = 0; i < users.count; ++i) {
    if (is_integer_layer(b, users.at[i])) continue;
    for (int64_t j = 0; j < qo_operand_count(users.at[i]); ++j)
      if (QO_SAME(qo_operand(users.at[i], j), ranged))
        qo_set_operand(b, users.at[i], j, qo_operand(stats, 0));
  }
  if (qo_is_unused(ranged)) qo_erase(b, stats);
}

// Gives the layer ranges of its own for 16 bits.
static void widen_operands(qo_builder *b, MlirOperation call) {
  for (int64_t i = 0; i < qo_operand_count(call); ++i) {
    MlirOperation stats = qo_match(qo_operand(call, i), QO_STATS);
    if (QO_IS_NULL(stats) || qo_has_attr(stats, QO_BITS_ATTR)) continue;
    qo_range range = qo_wide_range_of_stats(stats);
    qo_insert_after(b, stats);
    MlirValue wide = qo_build_stats(b, qo_operand(stats, 0), range.min, range.max);
    qo_set_attr(b, qo_def(wide), QO_BITS_ATTR, qo_i64_attr(b->context, 16));
    qo_set_operand(b, call, i, wide);
  }
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_map kept = {0};
  qo_layers layers = qo_quantized_layers(b, module);
  for (int64_t i = 0; i < layers.count; ++i)
    if (qo_precision_of(layers.at[i].site).activation_bits == 16)
      widen_operands(b, layers.at[i].site);
  for (int64_t i = 0; i < layers.count; ++i)
    if (is_integer_layer(b, layers.at[i].site) && qo_result_count(layers.at[i].site) == 1)
      place_result(b, &layers.at[i], &kept);
  qo_ops all = qo_collect(b->arena, module, QO_STATS);
  for (int64_t i = 0; i < all.count; ++i)
    if (!qo_map_get(&kept, all.at[i].ptr)) keep_for_layers(b, all.at[i]);
  return true;
}

const qo_pass_def qo_place_ranges_pass = {
    .name = "quant-place-ranges",
    .summary = "Keep calibrated ranges only where an integer layer reads the value",
    .description =
        "A layer's result is rounded if integer layers are its only readers, directly or through "
        "one chain of reshapes, joins, maximum pools and idle clamps. It then takes their range, "
        "so it need not hold what that chain discards. Any other layer is marked to give floats "
        "straight from its 32-bit sums, and to add its bias to those: so a mask sets no range, and "
        "a join forces its scale on no other reader. A layer whose bias dwarfs its result is "
        "marked too, and so is one of 16 bits.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
