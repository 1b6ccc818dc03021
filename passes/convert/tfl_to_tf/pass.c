// -tfl-to-tf: takes the quantized types off each op, and replaces it by its rule or with its twin.
#include "quant-opt/pass.h"
#include "dialects/common/rebuild.h"
#include "dialects/quantfork/casts.h"
#include "dialects/tf/emit.h"
#include "dialects/tfl/rows.h"
#include "lib/ir/activity.h"
#include "passes/convert/tfl_to_tf/rules.h"

static bool is_skipped(qo_builder *b, MlirOperation op) {
  return qo_is_one_of(op, qo_option_list(b->options, "skip-ops"));
}

static bool has_counterpart(qo_builder *b, MlirOperation op) {
  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  if (!builtin || is_skipped(b, op) || QO_IS_ANY(op, "tfl.while", "tfl.if")) return false;
  if (!builtin->twin && !qo_tfl_to_tf_rule_of(op))
    return qo_decline(b, "no tf op that can be executed means the same");
  return !qo_str_eq(qo_as_string(qo_attr(op, "fused_activation_function")), "SIGN_BIT") ||
         qo_decline(b, "its activation is SIGN_BIT");
}

//===--- Quantized values ---------------------------------------------------------------------===//

// A 32-bit quantized value is plain integers to LiteRT, except as a bias.
static bool is_taken_as_stored(MlirOperation op, MlirType type) {
  if (QO_IS_ANY(op, "tfl.bitcast", "tfl.cast", "tfl.where")) return true;
  return qo_bit_width(type) >= 32 && qo_role_of(op) != QO_ROLE_WEIGHTED &&
         !QO_IS_ANY(op, "tfl.dequantize", "tfl.embedding_lookup", "tfl.quantize");
}

static MlirType plain_type(MlirOperation op, MlirType type) {
  return is_taken_as_stored(op, type) ? qo_storage_type(type) : qo_expressed_type(type);
}

// A bias of plain integers, as for 16-bit activations, counts steps of the sums.
static MlirValue real_bias(qo_builder *b, MlirOperation op, MlirValue bias) {
  MlirType input = qo_operand_type(op, qo_tfl_builtin_of(op)->input),
           weights = qo_operand_type(op, 1);
  if (!qo_is_per_tensor(input) || !qo_is_quantized(weights) || qo_is_per_block(weights))
    return bias;
  qo_quantization q = qo_quantization_of(b->arena, weights);
  double *steps = QO_NEW(b->arena, double, q.count);
  double input_scale = qo_quantization_of(b->arena, input).scales[0];
  for (int64_t i = 0; i < q.count; ++i) steps[i] = input_scale * q.scales[i];
  MlirType real = qo_element_type(qo_expressed_type(input));
  MlirAttribute scales = qo_dense_floats_attr(qo_tensor_type(QO_DIMS(q.count), real), steps);
  bias = qo_tf_cast_elements(b, bias, real);
  if (qo_rank(qo_type(bias)) > 1)
    bias = qo_tf_with_vector(b, "tf.Reshape", bias, 32, QO_DIMS(-1),
                             QO_DIMS(qo_element_count(qo_type(bias))));
  return qo_build_binary(b, "tf.Mul", bias, qo_tf_const(b, scales));
}

static MlirValue plain_operand(qo_builder *b, MlirOperation op, int64_t index) {
  MlirValue x = qo_operand(op, index);
  MlirType type = qo_type(x);
  if (qo_is_quantized(type))
    return is_taken_as_stored(op, type) ? qo_build_scast(b, x, qo_storage_type(type))
                                        : qo_build_dcast(b, x);
  bool is_bias = qo_role_of(op) == QO_ROLE_WEIGHTED && index == qo_describe(op).bias;
  return is_bias && qo_is_integer(type) ? real_bias(b, op, x) : x;
}

// op(quantized) -> qcast(op(dcast(quantized)))
static bool compute_in_floats(qo_builder *b, MlirOperation op) {
  if (!qo_touches_type(op, qo_is_quantized) || !has_counterpart(b, op)) return false;

  qo_note_loss();
  int64_t operand_count = qo_operand_count(op), count = qo_result_count(op);
  MlirValue *operands = QO_NEW(b->arena, MlirValue, operand_count);
  for (int64_t i = 0; i < operand_count; ++i) operands[i] = plain_operand(b, op, i);
  MlirType *types = QO_NEW(b->arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) types[i] = plain_type(op, qo_result_type(op, i));
  MlirOperation plain =
      qo_rebuild(b, op, (qo_types){types, count}, (qo_values){operands, operand_count});
  MlirValue *results = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i) {
    MlirType type = qo_result_type(op, i);
    results[i] = qo_result(plain, i);
    if (qo_is_quantized(type))
      results[i] =
          (is_taken_as_stored(op, type) ? qo_build_scast : qo_build_qcast)(b, results[i], type);
  }
  qo_replace_all(b, op, (qo_values){results, count});
  return true;
}

// pseudo_const -> Const, and pseudo_qconst -> scast(Const)
static bool constant_to_tf(qo_builder *b, MlirOperation op) {
  if (is_skipped(b, op)) return false;
  MlirType type = qo_result_type(op, 0);
  MlirValue x =
      qo_tf_cast_if_needed(b, qo_tf_const(b, qo_attr(op, "value")), qo_storage_type(type));
  qo_replace(b, op, qo_is_quantized(type) ? qo_build_scast(b, x, type) : x);
  return true;
}

//===--- Builtins -----------------------------------------------------------------------------===//

static qo_values build_twin(qo_builder *b, MlirOperation op) {
  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  qo_values operands = qo_operands(b->arena, op);
  if (builtin->twin_operand)
    operands = qo_values_concat(b->arena, operands,
                                QO_VALUES(qo_tf_i32(b, qo_attr_int(op, builtin->twin_operand))));
  return qo_results(b->arena, qo_create(b, builtin->twin, qo_result_types(b->arena, op), operands,
                                        qo_tfl_twin_attrs(b->arena, op)));
}

// Shapes are checked when a tfl op runs, but many a tf op would not even verify.
static bool has_valid_shapes(qo_builder *b, MlirOperation op) {
  qo_error error;
  const MlirType *types = qo_infer_result_types(b->arena, op, &error);
  if (!types) return qo_decline(b, "it is malformed: %s", error.message);
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!qo_shapes_compatible(types[i], qo_result_type(op, i)))
      return qo_decline(b, "its operands give %s", qo_type_text(types[i]));
  return true;
}

// tfl.op(operands) {activation} -> Activation(what its rule builds, or else its twin)
static bool builtin_to_tf(qo_builder *b, MlirOperation op) {
  if (qo_touches_type(op, qo_is_quantized) || !has_counterpart(b, op)) return false;
  const qo_tfl_to_tf_rule *rule = qo_tfl_to_tf_rule_of(op);
  // A twin, which gives the shapes, does not take all that the op does if there is a rule too.
  if (!(rule && qo_tfl_builtin_of(op)->twin) && !has_valid_shapes(b, op)) return false;
  if (!rule && qo_result_count(op) != 1) {
    qo_replace_all(b, op, build_twin(b, op));
    return true;
  }
  MlirValue y = rule ? rule->lower(b, op) : build_twin(b, op).at[0];
  if (QO_IS_NULL(y)) return false;
  y = qo_build_fused_activation(b, op, y);
  qo_replace(b, op, qo_tf_cast_if_needed(b, y, qo_result_type(op, 0)));
  return true;
}

//===--- Control flow -------------------------------------------------------------------------===//

static bool is_one_boolean(qo_builder *b, MlirValue condition) {
  int64_t count = qo_element_count(qo_type(condition));
  return (qo_is_bool(qo_type(condition)) && (count == 1 || count == QO_DYNAMIC)) ||
         qo_decline(b, "its condition is not one boolean");
}

static MlirValue as_scalar(qo_builder *b, MlirValue x) {
  if (qo_value_rank(x) == 0) return x;
  return qo_tf_with_vector(b, "tf.Reshape", x, 32, QO_NO_DIMS, QO_NO_DIMS);
}

static qo_attrs statelessness(qo_builder *b, MlirOperation op) {
  qo_named_attr *attr = QO_NEW(b->arena, qo_named_attr, 1);
  *attr = (qo_named_attr){"is_stateless", qo_bool_attr(b->context, qo_is_pure(op))};
  return (qo_attrs){attr, 1};
}

// while -> WhileRegion. The regions move, so that nested loops are not copied again and again.
static bool loop_to_tf(qo_builder *b, MlirOperation op) {
  if (is_skipped(b, op) || !is_one_boolean(b, qo_operand(qo_last_op(qo_block(op, 0)), 0)))
    return false;
  MlirOperation loop = qo_rebuild_as(b, op, "tf.WhileRegion", statelessness(b, op));
  qo_set_attr(b, loop, "shape_invariant", mlirUnitAttrGet(b->context));
  MlirOperation verdict = qo_last_op(qo_block(loop, 0));
  qo_insert_before(b, verdict);
  qo_set_operand(b, verdict, 0, as_scalar(b, qo_operand(verdict, 0)));
  qo_rebuild_as(b, verdict, "tf.Yield", QO_NO_ATTRS);
  qo_rebuild_as(b, qo_last_op(qo_block(loop, 1)), "tf.Yield", QO_NO_ATTRS);
  return true;
}

// if(condition, inputs) -> IfRegion(condition), whose regions use the inputs from outside
static bool branch_to_tf(qo_builder *b, MlirOperation op) {
  if (is_skipped(b, op) || !is_one_boolean(b, qo_operand(op, 0))) return false;
  MlirValue condition = as_scalar(b, qo_operand(op, 0));
  qo_values inputs = qo_values_slice(qo_operands(b->arena, op), 1, qo_operand_count(op));
  MlirOperation branch = qo_rebuild_as(b, op, "tf.IfRegion", statelessness(b, op));
  qo_set_operands(b, branch, QO_VALUES(condition));
  for (int64_t region = 0; region < 2; ++region) {
    MlirBlock block = qo_block(branch, region);
    qo_insert_at_start(b, block);
    for (int64_t i = inputs.count - 1; i >= 0; --i) {
      MlirValue argument = qo_argument(block, i);
      qo_replace_uses(b, argument, qo_tf_cast_if_needed(b, inputs.at[i], qo_type(argument)));
      mlirBlockEraseArgument(block, (unsigned)i);
    }
    qo_rebuild_as(b, qo_last_op(block), "tf.Yield", QO_NO_ATTRS);
  }
  return true;
}

//===--- The pass -----------------------------------------------------------------------------===//

static const qo_pattern *const patterns[] = {
    QO_PATTERN(constant_to_tf, "tfl.pseudo_const", "tfl.pseudo_qconst"),
    QO_PATTERN(loop_to_tf, "tfl.while"),
    QO_PATTERN(branch_to_tf, "tfl.if"),
    QO_PATTERN_FOR_ANY_OP(compute_in_floats),
    QO_PATTERN_FOR_ANY_OP(builtin_to_tf),
    NULL};

static bool run(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, QO_PATTERN_SETS(patterns),
                           QO_TOP_DOWN | QO_NO_FOLDING | QO_KEEP_CONSTANTS);
}

const qo_pass_def qo_tfl_to_tf_pass = {
    .name = "tfl-to-tf",
    .summary = "Turn LiteRT's builtin ops into TensorFlow's",
    .description =
        "Each `tfl` op becomes the `tf` ops that mean the same: a layer's bias and fused "
        "activation "
        "become ops of their own, and its weights get a `Transpose` or a `Reshape` to TensorFlow's "
        "layout. `-tf-stablehlo` can go on from there, and `-quant-gradient` runs both.\n\n"
        "A quantized op becomes the float op between casts, so its result may move by a step, and "
        "dynamic range no longer quantizes the input. The verifier then takes the pass as "
        "lossy.\n\n"
        "These stay, and `--explain` says so: ops that keep a state (LSTMs, RNNs, SVDF, variables "
        "and tables), random and custom ops, `bucketize`, `reverse_sequence`, `sparse_to_dense` "
        "and `unique`; reductions over several axes that are no constants; and a transposed "
        "convolution whose result does not convolve back to the shape of its input. If that shape "
        "is known only at run time, the `tf` op fails then.",
    .anchor = QO_FUNC,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"skip-ops", QO_OPTION_LIST, NULL,
                           "Leave the ops of these names, such as tfl.gelu, as they are"}),
    .patterns = QO_PATTERN_SETS(patterns),
    .run = run,
};
