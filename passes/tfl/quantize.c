// -tfl-quantize
#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/summary.h"
#include "passes/quantize/weight_matrix.h"
#include "passes/tfl/quantizer.h"
#include "quant-opt/pass.h"

#include <math.h>

//===--- Weights ------------------------------------------------------------------------------===//

// Whether `type` holds `constant` up to float rounding.
static bool holds_exactly(qo_builder *b, MlirValue constant, MlirType type) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *x = QO_IS_NULL(type) ? NULL : qo_const_tensor(b, constant), *is_near = NULL;
  if (x) {
    qo_tensor *error = qo_subtract(ws, qo_round_trip(ws, x, qo_quantization_of(b->arena, type)), x);
    is_near = qo_compare(ws, QO_LE, qo_unary(ws, QO_ABS, error),
                         qo_multiply(ws, qo_unary(ws, QO_ABS, x), qo_scalar(ws, QO_F32, 1e-5)));
    is_near = qo_reduce(ws, QO_AND, is_near, qo_dims_range(0, x->shape.count));
  }
  bool holds = is_near && qo_tensor_int(is_near, 0);
  qo_scope_end(ws, scope);
  return holds;
}

// The type that weights were rounded to before, if LiteRT has it. Else null.
static MlirType exact_type(qo_builder *b, MlirValue weights, int64_t axis) {
  for (int64_t bits = axis == QO_NO_AXIS ? 8 : 4; bits <= 8; bits += 4) {
    int64_t axes[] = {axis, QO_NO_AXIS};
    for (int64_t i = 0; i < QO_COUNT(axes); ++i) {
      MlirType type = qo_type_for_weights(b, weights, bits, QO_PER_AXIS(axes[i]));
      if (holds_exactly(b, weights, type)) return type;
    }
  }
  return (MlirType){0};
}

static MlirType weights_type(qo_builder *b, const qo_layer *layer, qo_tfl_method method) {
  MlirValue weights = qo_operand(layer->site, layer->weights);
  int64_t axis =
      qo_option_bool(b->options, "per-channel") ? qo_tfl_weights_axis(layer->site) : QO_NO_AXIS;
  // The rows that it picks are activations.
  if (layer->role == QO_ROLE_LOOKUP) {
    qo_range range;
    if (!qo_range_of_constant(b, weights, &range)) return (MlirType){0};
    qo_quantization q = qo_signed_storage(qo_precision_of(layer->site).activation_bits, false);
    double scale = fmax(fmax(-range.min, range.max), 1e-20) / (double)q.storage_max;
    q.scales = &scale;
    q.zero_points = &(int64_t){0};
    return qo_quantized_type(qo_type(weights), q);
  }
  MlirType exact = method == QO_TFL_TRAINED ? exact_type(b, weights, axis) : (MlirType){0};
  return QO_IS_NULL(exact) ? qo_planned_weights_type(b, layer->site, weights, axis) : exact;
}

static void set_pair(qo_builder *b, MlirOperation op, int64_t index, MlirType type) {
  MlirValue x = qo_operand(op, index);
  qo_insert_before(b, op);
  qo_set_operand(b, op, index, qo_build_pair(b, x, type, true));
}

// The layer reads stored weights: itself, or through a dcast that stays.
static void store_weights(qo_builder *b, const qo_layer *layer, MlirType type, bool is_dynamic) {
  MlirOperation op = layer->site;
  qo_insert_before(b, op);
  MlirValue stored = qo_build_qcast(b, qo_operand(op, layer->weights), type);
  if (layer->role == QO_ROLE_LOOKUP && qo_is(op, "tfl.gather")) {
    MlirValue rows = qo_result(op, 0);
    qo_set_operand(b, op, layer->weights, stored);
    qo_set_type(b, rows, qo_with_element_type(qo_type(rows), qo_element_type(type)));
    qo_insert_after(b, op);
    MlirValue real = qo_build_dcast(b, rows);
    qo_replace_uses_except(b, rows, real, qo_def(real));
  } else if (is_dynamic && qo_tfl_has_dynamic_kernel(op)) {
    qo_set_operand(b, op, layer->weights, stored);
    if (qo_is(op, "tfl.fully_connected"))
      qo_set_attr(b, op, "asymmetric_quantize_inputs", qo_bool_attr(b->context, true));
  } else {
    qo_set_operand(b, op, layer->weights, qo_build_dcast(b, stored));
  }
}

static void quantize_weights(qo_builder *b, MlirOperation func, qo_tfl_method method) {
  qo_layers layers = qo_quantized_layers(b, func);
  for (int64_t i = 0; i < layers.count; ++i) {
    const qo_layer *layer = &layers.at[i];
    MlirType type = weights_type(b, layer, method);
    if (QO_IS_NULL(type))
      qo_keep_in_float(b, layer->site, "its weights are empty, unreadable or not finite");
    else
      store_weights(b, layer, type, method == QO_TFL_DYNAMIC);
  }
}

// A layer that had quantized weights keeps them, also where it lacks a range.
static void keep_exact_weights(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, NULL)) {
    if (!qo_is_layer_site(op) || qo_has_quantized_operand(op)) continue;
    qo_layer layer = qo_layer_of(b, op);
    MlirValue weights = qo_operand(layer.site, layer.weights);
    if (!qo_is_constant_op(qo_def(weights))) continue;
    MlirType type = exact_type(b, weights, qo_tfl_weights_axis(layer.site));
    if (!QO_IS_NULL(type)) store_weights(b, &layer, type, false);
  }
}

//===--- Static ranges ------------------------------------------------------------------------===//

static MlirType type_of_pair(MlirValue value) {
  MlirOperation dcast = qo_match(value, QO_DCAST);
  return QO_IS_NULL(dcast) ? (MlirType){0} : qo_element_type(qo_operand_type(dcast, 0));
}

// LiteRT's kernels of 16 bits need the zero point 0, so their range leaves out the lowest level.
static MlirType type_for_range(qo_builder *b, MlirValue x, qo_range range, int64_t bits) {
  bool is_symmetric = bits == 16;
  qo_quantization q = qo_signed_storage(bits, is_symmetric);
  qo_choose_parameters(b->arena, &q, &range, qo_params_for_activation, is_symmetric);
  q.storage_min = qo_signed_storage(bits, false).storage_min;
  return qo_quantized_type(qo_type(x), q);
}

// For weights that are computed.
static MlirType symmetric_type(qo_builder *b, MlirValue x, qo_range range) {
  qo_quantization q = qo_signed_storage(8, true);
  qo_choose_parameters(b->arena, &q, &range, qo_params_for_weights, true);
  return qo_quantized_type(qo_type(x), q);
}

// The type that operand `index` needs, unless it has one that will do. Else null.
static MlirType missing_type(qo_builder *b, const qo_layer *layer, int64_t index,
                             qo_tfl_method method) {
  MlirOperation op = layer->site;
  MlirValue x = qo_operand(op, index);
  MlirType given = type_of_pair(x), first = type_of_pair(qo_operand(op, 0));
  int64_t bits = qo_precision_of(op).activation_bits;
  qo_range range;
  if (index == layer->bias || !qo_is_f32(qo_type(x))) return (MlirType){0};
  if (!QO_IS_NULL(given) && index == layer->weights && qo_tfl_weights_axis(op) != QO_NO_AXIS)
    return symmetric_type(b, x, qo_range_of_type(b->arena, given));
  if (!QO_IS_NULL(given))
    return method == QO_TFL_STATIC && qo_bit_width(given) != bits
               ? type_for_range(b, x, qo_range_of_type(b->arena, given), bits)
               : (MlirType){0};
  if (!qo_is_constant_op(qo_def(x))) return (MlirType){0};
  if (index == layer->weights) return weights_type(b, layer, method);
  if (qo_tfl_kernel_facts(op, bits).keeps_scale) return first;
  return qo_range_of_constant(b, x, &range) ? type_for_range(b, x, range, bits) : (MlirType){0};
}

// A result whose type is imposed starts out with it, so that it spreads to its readers.
static void impose_result_type(qo_builder *b, const qo_layer *layer) {
  MlirValue y = qo_result(layer->site, 0);
  MlirType type =
      layer->role == QO_ROLE_LOOKUP
          ? type_of_pair(qo_operand(layer->site, layer->weights))
          : qo_tfl_fixed_type(layer->site, qo_precision_of(layer->site).activation_bits);
  if (QO_IS_NULL(type)) return;
  MlirOperation qcast = qo_only_user(y);
  if (qo_is(qcast, QO_QCAST) && qo_has_attr(qcast, QO_VOLATILE_ATTR)) {
    qo_set_type(b, qo_result(qcast, 0), qo_with_element_type(qo_type(y), type));
  } else if (!qo_has_only_users(y, QO_QCAST)) {
    qo_insert_after(b, layer->site);
    MlirValue pair = qo_build_pair(b, y, type, true);
    qo_replace_uses_except(b, y, pair, qo_def(qo_operand(qo_def(pair), 0)));
  }
}

// Whether the model itself has rounded `x`, perhaps before it was moved or pooled.
static bool is_rounded_by_model(MlirValue x) {
  MlirOperation op = qo_def(x);
  while (qo_can_share_scale(op) && !qo_is_layer_site(op) && !qo_is_f32(qo_operand_type(op, 1)))
    op = qo_def(qo_operand(op, 0));
  MlirOperation qcast = qo_match(qo_operand(op, 0), QO_QCAST);
  return qo_is(op, QO_DCAST) && !QO_IS_NULL(qcast) && !qo_has_attr(qcast, QO_VOLATILE_ATTR);
}

// A range gives way to the model's own pair of casts, before or after it.
static void stats_to_pairs(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(stats, qo_collect(b->arena, func, QO_STATS)) {
    MlirValue x = qo_operand(stats, 0);
    qo_range range = qo_range_of_stats(stats);
    qo_insert_before(b, stats);
    if (!qo_has_only_users(qo_result(stats, 0), QO_QCAST) && !is_rounded_by_model(x) &&
        isfinite(range.max - range.min)) {
      MlirType type = qo_type_for_stats(b, stats, 8);
      if (qo_bit_width(type) == 16) type = type_for_range(b, x, range, 16);
      x = qo_build_pair(b, x, type, true);
    }
    qo_replace(b, stats, x);
  }
}

static void keep_pair(qo_builder *b, MlirOperation qcast) {
  if (qo_is(qcast, QO_QCAST)) qo_set_attr(b, qcast, QO_VOLATILE_ATTR, (MlirAttribute){0});
}

static void keep_outer_pairs(qo_builder *b, MlirOperation func) {
  MlirBlock body = qo_straight_body(func);
  QO_FOR_EACH_OF(argument, qo_arguments(b->arena, body)) keep_pair(b, qo_only_user(argument));
  MlirOperation end = qo_last_op(body);
  for (int64_t i = 0; i < qo_operand_count(end); ++i)
    keep_pair(b, qo_def(qo_operand(qo_match(qo_operand(end, i), QO_DCAST), 0)));
}

static bool quantize_statically(qo_builder *b, MlirOperation func, qo_tfl_method method) {
  stats_to_pairs(b, func);
  qo_layers layers = qo_quantized_layers(b, func);
  for (int64_t i = 0; i < layers.count; ++i) {
    const qo_layer *layer = &layers.at[i];
    if (qo_has_attr(layer->site, QO_IDLE_ATTR)) continue;
    for (int64_t k = 0; k < qo_operand_count(layer->site); ++k) {
      MlirType type = missing_type(b, layer, k, method);
      if (!QO_IS_NULL(type)) set_pair(b, layer->site, k, type);
    }
    impose_result_type(b, layer);
  }
  qo_propagate_types(b, func, &qo_tfl_quantizer, false);
  if (qo_option_bool(b->options, "round-io") && !QO_IS_NULL(qo_straight_body(func)))
    keep_outer_pairs(b, func);
  if (!qo_quantize_ops(b, func, &qo_tfl_quantizer,
                       QO_QUANTIZE_SAME_SCALE_OPS | QO_ONLY_NEXT_TO_LAYERS |
                           QO_NOTE_FLOAT_LAYERS) ||
      !qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_remove_volatile_pair_patterns), 0))
    return false;
  if (method == QO_TFL_TRAINED) keep_exact_weights(b, func);
  return true;
}

//===--- The pass -----------------------------------------------------------------------------===//

static void count_and_unmark(qo_builder *b, qo_summary *summary, MlirOperation func) {
  qo_summary_add_layers(b, summary, func);
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, NULL)) {
    if (qo_is(op, "tfl.quantize")) summary->quantize_ops++;
    if (qo_is(op, "tfl.dequantize")) summary->dequantize_ops++;
    if (!qo_is_layer_site(op)) continue;
    if (qo_is_quantized(qo_result_type(op, 0))) summary->quantized_outputs++;
    qo_set_quantizable(b, op, false);
    QO_FOR_EACH_OF(attr, qo_discardable_attrs(b->arena, op))
      if (qo_str_starts_with(attr.name, "tf_quant."))
        qo_set_attr(b, op, attr.name, (MlirAttribute){0});
  }
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_tfl_method method = (qo_tfl_method)qo_option_choice(b->options, "method");
  qo_summary summary = {.calls = QO_IN_PLACE};
  qo_ops funcs = qo_collect(b->arena, module, QO_FUNC);
  for (int64_t i = 0; i < funcs.count; ++i) {
    if (method == QO_TFL_DYNAMIC || method == QO_TFL_WEIGHT_ONLY)
      quantize_weights(b, funcs.at[i], method);
    else if (!quantize_statically(b, funcs.at[i], method))
      return false;
    if (!qo_apply_patterns(b, funcs.at[i], QO_PATTERN_SETS(qo_tfl_cast_patterns), QO_TOP_DOWN))
      return false;
  }
  if (!qo_run_pipeline(b, module, "func.func(cse)")) return false;
  for (int64_t i = 0; i < funcs.count; ++i) count_and_unmark(b, &summary, funcs.at[i]);
  if (!qo_apply_patterns(b, module, QO_PATTERN_SETS(qo_tfl_expanding_patterns), 0)) return false;
  if (qo_option_bool(b->options, "print-summary")) qo_summary_print(b, &summary);
  return true;
}

const qo_pass_def qo_tfl_quantize_pass = {
    .name = "tfl-quantize",
    .summary = "Give the layers that -tfl-mark-layers marked their quantized types",
    .description =
        "`ptq` takes the ranges of `stats` ops, and `qat` those of pairs of casts. Weights become "
        "symmetric, biases get 32 bits, or 64 beside activations of 16, and types spread across "
        "same-scale ops. An op that lacks a range, or whose scales LiteRT's kernel cannot take, "
        "stays in float between `tfl.dequantize` and `tfl.quantize`. A hard-swish and a PReLU "
        "become the sums and products that XNNPACK has kernels for.\n\n"
        "With `drq`, convolutions and `tfl.fully_connected` read the stored weights. Other "
        "layers, and all with `weight_only`, read them through a `tfl.dequantize`.",
    .anchor = QO_MODULE,
    .promise = QO_LOSSY,
    .options = QO_OPTIONS(
        QO_TFL_METHOD_OPTION, QO_PER_CHANNEL_GRID_OPTION,
        {"round-io", QO_OPTION_BOOL, "false", "Round arguments and results also next to float ops"},
        {"print-summary", QO_OPTION_BOOL, "false",
         "Print the table of quantized layers after the module"}),
    .patterns = QO_PATTERN_SETS(qo_quantize_op_patterns, qo_remove_volatile_pair_patterns,
                                qo_tfl_cast_patterns, qo_tfl_expanding_patterns),
    .run = run,
};
