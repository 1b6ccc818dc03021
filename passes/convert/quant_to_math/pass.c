// Gives every quantized value the type of its stored integers, and then makes each op that had such
// a value mean what it did before.
#include "passes/convert/quant_to_math/lowering.h"

#include "passes/stablehlo/retype.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <string.h>

#define ALL_OPS "all-ops"

//===--- Types --------------------------------------------------------------------------------===//

static MlirType stored_type(qo_arena *arena, MlirType type) {
  if (!qo_is_quantized(type)) return type;
  return qo_with_element_type(
      type, qo_math_storage(mlirTypeGetContext(type), qo_quantization_of(arena, type)));
}

static bool any_is_quantized(qo_arena *arena, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i)
    if (!QO_SAME(qo_changed_type(arena, stored_type, qo_type(values.at[i])), qo_type(values.at[i])))
      return true;
  return false;
}

static const qo_stored *describe(qo_arena *arena, qo_values values) {
  qo_stored *types = QO_NEW(arena, qo_stored, values.count);
  for (int64_t i = 0; i < values.count; ++i) {
    MlirType element = qo_element_type(qo_type(values.at[i]));
    types[i] = (qo_stored){.type = qo_quantization_of(arena, element),
                           .expressed = qo_expressed_type(element)};
  }
  return types;
}

//===--- Lowerings ----------------------------------------------------------------------------===//

// op(x, y) -> quantize(op(dequantize(x), dequantize(y)))
static bool compute_in_floats(qo_builder *b, const qo_quantized_op *q) {
  int64_t operand_count = qo_operand_count(q->op), count = qo_result_count(q->op);
  MlirValue *operands = QO_NEW(b->arena, MlirValue, operand_count);
  for (int64_t i = 0; i < operand_count; ++i) {
    qo_stored x = qo_stored_operand(q, i);
    operands[i] = x.type.count ? qo_math_dequantize(b, x) : x.value;
  }
  MlirType *types = QO_NEW(b->arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) {
    types[i] = qo_result_type(q->op, i);
    if (q->results[i].type.count)
      types[i] = qo_with_element_type(types[i], q->results[i].expressed);
  }
  MlirOperation real =
      qo_rebuild(b, q->op, (qo_types){types, count}, (qo_values){operands, operand_count});
  MlirValue *results = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i) {
    results[i] = qo_result(real, i);
    if (q->results[i].type.count) results[i] = qo_math_quantize(b, results[i], q->results[i].type);
  }
  return qo_replace_converting(b, q->op, (qo_values){results, count});
}

static bool replace(qo_builder *b, const qo_quantized_op *q, MlirValue result) {
  if (QO_IS_NULL(result)) return compute_in_floats(b, q);
  return qo_replace_converting(b, q->op, QO_VALUES(result));
}

static bool lower_add(qo_builder *b, const qo_quantized_op *q) {
  return replace(b, q, qo_math_add(b, q));
}

static bool lower_dot(qo_builder *b, const qo_quantized_op *q) {
  return replace(b, q, qo_math_dot(b, q));
}

static bool lower_convolution(qo_builder *b, const qo_quantized_op *q) {
  return replace(b, q, qo_math_convolution(b, q));
}

static bool lower_dequantize(qo_builder *b, const qo_quantized_op *q) {
  return replace(b, q, qo_math_dequantize(b, qo_stored_operand(q, 0)));
}

static bool lower_quantize(qo_builder *b, const qo_quantized_op *q) {
  qo_stored x = qo_stored_operand(q, 0);
  qo_quantization to = q->results[0].type;
  if (!x.type.count) return replace(b, q, qo_math_quantize(b, x.value, to));
  if (x.type.axis >= 0 && to.axis >= 0 && (x.type.axis != to.axis || x.type.count != to.count))
    return qo_op_error(q->op,
                       "has %" PRId64 " scales along axis %" PRId64 " before, and %" PRId64
                       " along axis %" PRId64 " after: dequantize its operand first",
                       x.type.count, x.type.axis, to.count, to.axis);
  return replace(b, q, qo_math_requantize(b, x, to));
}

// The elements of an unsigned constant may be written as signless ones.
static bool lower_constant(qo_builder *b, const qo_quantized_op *q) {
  MlirType type = qo_result_type(q->op, 0);
  MlirAttribute value = qo_attr(q->op, "value");
  if (QO_SAME(mlirAttributeGetType(value), type)) return true;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_dtype dtype;
  qo_tensor *elements =
      qo_dtype_of(type, &dtype) ? qo_convert(ws, qo_attr_tensor(ws, value), dtype) : NULL;
  if (!elements)
    return qo_op_error(q->op, "has elements that cannot be read as %s", qo_type_text(type));
  qo_set_attr(b, q->op, "value", qo_tensor_attr_as(type, elements));
  return true;
}

static bool keep(qo_builder *b QO_UNUSED, const qo_quantized_op *q QO_UNUSED) { return true; }

// The position of an operand whose one scale no result shares, or -1.
static int64_t find_rescaled_operand(const qo_quantized_op *q) {
  for (int64_t i = 0; i < qo_operand_count(q->op); ++i) {
    qo_quantization x = q->operands[i].type;
    bool is_kept = !x.count || x.axis >= 0;
    for (int64_t j = 0; j < qo_result_count(q->op) && !is_kept; ++j)
      is_kept = qo_math_same_meaning(x, q->results[j].type) && x.bits == q->results[j].type.bits;
    if (!is_kept) return i;
  }
  return -1;
}

// An op that moves or picks elements can do so with the integers, unless their scale changes.
static bool keep_if_same_scale(qo_builder *b, const qo_quantized_op *q) {
  return find_rescaled_operand(q) < 0 || compute_in_floats(b, q);
}

// The ops in its region are lowered like any others.
static bool keep_reduction(qo_builder *b QO_UNUSED, const qo_quantized_op *q) {
  int64_t index = find_rescaled_operand(q);
  return index < 0 || qo_op_error(q->op,
                                  "accumulates in another type than that of operand #%" PRId64
                                  ": requantize the operand first",
                                  index);
}

typedef struct {
  bool (*lower)(qo_builder *b, const qo_quantized_op *q);
  const char *const *ops;      // Those of StableHLO without their prefix.
  const char *const *more_ops; // Those that TensorFlow refuses.
} rule;

static const rule rules[] = {
    {lower_quantize, QO_NAMES("uniform_quantize")},
    {lower_dequantize, QO_NAMES("uniform_dequantize")},
    {lower_constant, QO_NAMES("constant")},
    {lower_add, QO_NAMES("add")},
    {lower_dot, QO_NAMES("dot", "dot_general")},
    {lower_convolution, QO_NAMES("convolution")},
    {keep,
     QO_NAMES("bitcast_convert", "get_dimension_size", "return", "func.call", "func.return",
              "shape.shape_of"),
     QO_NAMES("all_gather", "all_to_all", "case", "collective_broadcast", "collective_permute",
              "composite", "get_tuple_element", "if", "infeed", "map", "optimization_barrier",
              "outfeed", "recv", "send", "sort", "tuple", "while")},
    {keep_if_same_scale,
     QO_NAMES("broadcast_in_dim", "concatenate", "dynamic_broadcast_in_dim", "dynamic_reshape",
              "dynamic_slice", "gather", "maximum", "minimum", "pad", "reshape", "select", "slice",
              "transpose"),
     QO_NAMES("broadcast", "dynamic_gather", "dynamic_pad", "dynamic_update_slice",
              "real_dynamic_slice", "reverse", "set_dimension_size")},
    {keep_reduction, QO_NAMES("reduce_window"),
     QO_NAMES("all_reduce", "reduce", "reduce_scatter", "scatter", "select_and_scatter")},
    {compute_in_floats,
     QO_NAMES("abs", "atan2", "batch_norm_grad", "batch_norm_inference", "batch_norm_training",
              "cbrt", "ceil", "cholesky", "clamp", "compare", "cosine", "divide", "exponential",
              "exponential_minus_one", "floor", "log", "log_plus_one", "logistic", "multiply",
              "negate", "power", "reduce_precision", "remainder", "round_nearest_afz",
              "round_nearest_even", "rsqrt", "sign", "sine", "sqrt", "subtract", "tan", "tanh"),
     QO_NAMES("dynamic_conv", "dynamic_iota", "iota", "is_finite", "triangular_solve")},
};

// NULL after an error.
static const rule *find_rule(qo_builder *b, MlirOperation op) {
  const char *name = qo_name(op);
  if (qo_in_dialect(op, "stablehlo")) name += strlen("stablehlo.");
  for (int64_t i = 0; i < QO_COUNT(rules); ++i) {
    if (qo_str_index(name, rules[i].ops) >= 0) return &rules[i];
    if (qo_str_index(name, rules[i].more_ops) < 0) continue;
    if (qo_option_bool(b->options, ALL_OPS)) return &rules[i];
    qo_op_error(op, "has quantized types, and is lowered only with the option " ALL_OPS "=true");
    return NULL;
  }
  qo_op_error(op, "has quantized types, but no form in integer arithmetic: dequantize its operands "
                  "and quantize its results");
  return NULL;
}

//===--- The pass -----------------------------------------------------------------------------===//

typedef struct {
  const rule *rule;
  qo_quantized_op op;
} task;

static bool passes_blocks_on(MlirOperation op) {
  return QO_IS_ANY(op, "stablehlo.constant", "stablehlo.bitcast_convert", "func.call");
}

static bool is_hybrid_product(MlirOperation op) {
  return QO_IS_ANY(op, "stablehlo.dot_general", "stablehlo.convolution") &&
         qo_is_float(qo_operand_type(op, 0)) && qo_is_float(qo_result_type(op, 0));
}

static bool run(qo_builder *b, MlirOperation func) {
  qo_ops ops = qo_collect(b->arena, func, NULL);
  QO_LIST(task) tasks = {0};
  QO_FOR_EACH_OF(op, ops) {
    qo_values operands = qo_operands(b->arena, op), results = qo_results(b->arena, op);
    if (!any_is_quantized(b->arena, operands) && !any_is_quantized(b->arena, results)) continue;
    for (int64_t k = 0; k < operands.count + results.count; ++k)
      if (qo_is_per_block(
              qo_type(k < operands.count ? operands.at[k] : results.at[k - operands.count])) &&
          !passes_blocks_on(op) && !(k == 1 && is_hybrid_product(op)))
        return qo_op_error(op, "has a type with a scale for each block, which only the weights of "
                               "a float product can have");
    const rule *found = find_rule(b, op);
    if (!found) return false;
    QO_PUSH(b->arena, &tasks,
            (task){found, {op, describe(b->arena, operands), describe(b->arena, results)}});
  }

  qo_retype_op(b, stored_type, func);
  for (int64_t i = 0; i < ops.count; ++i) qo_retype_op(b, stored_type, ops.at[i]);
  for (int64_t i = 0; i < tasks.count; ++i) {
    qo_insert_before(b, tasks.at[i].op.op);
    if (!tasks.at[i].rule->lower(b, &tasks.at[i].op)) return false;
  }
  return true;
}

const qo_pass_def qo_legalize_quant_to_math_pass = {
    .name = "stablehlo-legalize-quant-to-math",
    .aliases = QO_NAMES("tf-stablehlo-legalize-quant-to-math"),
    .summary =
        "Turn quantized types into integers, and their ops into arithmetic that XLA compiles",
    .description =
        "Every `!quant.uniform` value becomes its stored integers, in signatures, calls and "
        "regions too. `dot`, `dot_general` and `convolution` multiply 8-bit integers into i32 and "
        "subtract what the zero points add; if only their weights are quantized, those are "
        "dequantized behind an `optimization_barrier`. Ops that move elements only change their "
        "types.\n\n"
        "Other arithmetic is done in floats, between a dequantization and a quantization. So is a "
        "product of wider integers, one whose channels need different rescaling, and a convolution "
        "whose filter has a zero point. Any other op on quantized values is an error.\n\n"
        "The result has `chlo.broadcast_*` ops, which `-chlo-legalize-to-stablehlo` removes.",
    .anchor = "func.func",
    .promise = QO_LOSSY,
    .options = QO_OPTIONS({.name = ALL_OPS,
                           .kind = QO_OPTION_BOOL,
                           .default_value = "false",
                           .help = "Also lower the ops that TensorFlow refuses, such as while, "
                                   "reduce, scatter, sort, tuples and collectives"}),
    .run = run,
};
