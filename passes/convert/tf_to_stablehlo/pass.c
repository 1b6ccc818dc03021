// -tf-stablehlo: applies the rules, and reports the ops that stay.
#include "lib/ir/validity.h"
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/attributes.h"
#include "dialects/tf/fake_quant.h"
#include "passes/convert/tf_to_stablehlo/specialize.h"
#include "passes/tf/shape_inference.h"
#include "quant-opt/eval.h"

#include <inttypes.h>

typedef struct {
  qo_arena *arena;
  qo_map rules;         // By the op's interned name.
  qo_map takes_complex; // The rules of the families that do.
  qo_map reasons;       // By op.
} legalizer;

static const char *interned(qo_builder *b, const char *text) {
  return qo_intern(b->context, qo_ref(text));
}

static const qo_rule *rule_of(qo_builder *b, MlirOperation op) {
  const legalizer *state = QO_STATE(b, legalizer);
  return qo_row(op) ? qo_map_get(&state->rules, interned(b, qo_name(op))) : NULL;
}

const char *qo_rule_target(qo_builder *b, MlirOperation op) { return rule_of(b, op)->target; }

static void note_reason(qo_builder *b, MlirOperation op, const char *format, va_list arguments) {
  legalizer *state = QO_STATE(b, legalizer);
  char *reason = qo_arena_vprintf(state->arena, format, arguments);
  qo_map_set(state->arena, &state->reasons, op.ptr, reason);
  qo_decline(b, "%s", reason);
}

MlirValue qo_leave(qo_builder *b, MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  note_reason(b, op, format, arguments);
  va_end(arguments);
  return (MlirValue){0};
}

bool qo_cannot_lower(qo_builder *b, MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  note_reason(b, op, format, arguments);
  va_end(arguments);
  return false;
}

qo_dims qo_operand_ints(MlirOperation op, int64_t index) {
  return qo_as_dims(qo_constant(qo_operand(op, index)));
}

int64_t qo_axis_from_start(int64_t axis, int64_t rank) {
  return rank > 0 ? (axis % rank + rank) % rank : 0;
}

qo_dims qo_listed_axes(MlirOperation op, int64_t index, int64_t rank) {
  qo_dims axes = qo_operand_ints(op, index);
  for (int64_t i = 0; i < axes.count; ++i) axes.at[i] = qo_axis_from_start(axes.at[i], rank);
  return axes;
}

//===--- What every rule may rely on ----------------------------------------------------------===//

// These give the reason why the rule does not apply, or NULL.

static const char *check_type(qo_builder *b, const qo_rule *rule, MlirType type) {
  MlirType element = qo_element_type(type);
  const legalizer *state = QO_STATE(b, legalizer);
  qo_dtype dtype;
  bool takes_complex = rule->takes_complex || qo_map_get(&state->takes_complex, rule);
  bool is_number = qo_is_float(type) || (qo_is_complex(type) && takes_complex) ||
                   (qo_is_integer(type) && !mlirIntegerTypeIsSigned(element));
  if (!qo_is_tensor(type) || !is_number || !qo_dtype_of(type, &dtype))
    return qo_arena_printf(b->arena, "it works on %s", qo_type_text(element));
  if (!qo_has_rank(type) && !rule->takes_unranked) return "an operand or a result has no rank";
  return rule->needs_static_shapes && !qo_has_static_shape(type) ? "a shape is dynamic" : NULL;
}

// Many tf ops are checked only when they run, but their StableHLO would not even verify.
static const char *check_inference(qo_builder *b, MlirOperation op) {
  qo_error error;
  const MlirType *types =
      qo_tf_check_attributes(op, &error) ? qo_infer_result_types(b->arena, op, &error) : NULL;
  if (!types) return qo_arena_printf(b->arena, "it is malformed: %s", error.message);
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!qo_is_unused(qo_result(op, i)) && !qo_shapes_compatible(types[i], qo_result_type(op, i)))
      return qo_arena_printf(b->arena, "its operands give %s", qo_type_text(types[i]));
  return NULL;
}

static const char *check(qo_builder *b, const qo_rule *rule, MlirOperation op) {
  const char *reason = NULL;
  qo_dims ints;
  for (int64_t i = 0; i < qo_operand_count(op) && !reason; ++i) {
    if (i < 32 && (rule->constants & QO_AT(i)) && !qo_const_dims(qo_operand(op, i), &ints))
      return qo_arena_printf(b->arena, "operand %" PRId64 " is not a constant", i);
    if (i < 32 && (rule->positions & QO_AT(i)) && !qo_holds_signed(qo_operand(op, i), 32) &&
        !qo_holds_signed(qo_operand(op, i), 64))
      return qo_arena_printf(b->arena, "operand %" PRId64 " holds neither i32 nor i64", i);
    reason = check_type(b, rule, qo_operand_type(op, i));
  }
  for (int64_t i = 0; i < qo_result_count(op) && !reason; ++i)
    if (i == 0 || !qo_is_unused(qo_result(op, i)))
      reason = check_type(b, rule, qo_result_type(op, i));
  return reason ? reason : check_inference(b, op);
}

//===--- The pass -----------------------------------------------------------------------------===//

static bool is_skipped(qo_builder *b, MlirOperation op) {
  if (qo_is_one_of(op, qo_option_list(b->options, "skip-ops"))) return true;
  if (QO_IS_ANY(op, "tf.ResizeBilinear", "tf.ResizeNearestNeighbor"))
    return qo_option_bool(b->options, "skip-resize");
  if (QO_IS_ANY(op, "tf.PartitionedCall", "tf.StatefulPartitionedCall"))
    return qo_option_bool(b->options, "skip-partitioned-calls");
  return (QO_IS_ANY(op, QO_TF_FAKE_QUANT_OPS) ||
          qo_str_starts_with(qo_name(op), "tf.QuantizeAndDequantize")) &&
         qo_option_bool(b->options, "skip-quantization-ops");
}

// Identity(x) -> x, so that folding gets past it; but weights in 8 bits are to stay so.
static bool drop_identity_before_folding(qo_builder *b, MlirOperation identity) {
  if (is_skipped(b, identity)) return false;
  MlirType type = qo_operand_type(identity, 0);
  if (!QO_SAME(type, qo_result_type(identity, 0)) || qo_is_integer_of_width(type, 8)) return false;
  qo_replace(b, identity, qo_operand(identity, 0));
  return true;
}

// StableHLO cannot forget a rank.
static MlirValue fit_to(qo_builder *b, MlirValue x, MlirType type) {
  if (qo_has_rank(type)) return qo_emit_as(b, x, type);
  return qo_build(b, "tensor.cast", type, QO_VALUES(qo_emit_convert(b, x, type)), QO_NO_ATTRS);
}

// Erases the ops between `op` and `end` if one of them is invalid, as where `op` itself would fail
// only when it runs.
static bool keep_if_valid(qo_builder *b, MlirOperation op, MlirOperation end) {
  QO_LIST(MlirOperation) built = {0};
  qo_error error;
  bool is_valid = true;
  for (MlirOperation next = mlirOperationGetNextInBlock(op); !QO_SAME(next, end);
       next = mlirOperationGetNextInBlock(next)) {
    QO_PUSH(b->arena, &built, next);
    is_valid = is_valid && qo_check_validity(next, &error);
  }
  if (is_valid) return true;
  for (int64_t i = built.count - 1; i >= 0; --i) qo_erase(b, built.at[i]);
  return qo_cannot_lower(b, op, "its StableHLO would be invalid: %s", error.message);
}

// tf.Op(operands) -> what its rule builds
static bool legalize_tf_op(qo_builder *b, MlirOperation op) {
  const qo_rule *rule = qo_in_dialect(op, "tf") ? rule_of(b, op) : NULL;
  if (!rule || is_skipped(b, op)) return false;
  const char *reason = check(b, rule, op);
  if (reason) return qo_cannot_lower(b, op, "%s", reason);

  MlirValue *results = QO_NEW(b->arena, MlirValue, qo_result_count(op) + 1);
  MlirOperation end = mlirOperationGetNextInBlock(op);
  qo_insert_after(b, op);
  if (rule->formula) results[0] = qo_lower_by_formula(b, op, rule);
  if (rule->lower) results[0] = rule->lower(b, op);
  if (rule->lower_all ? !rule->lower_all(b, op, results) : QO_IS_NULL(results[0])) return false;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!qo_is_unused(qo_result(op, i))) results[i] = fit_to(b, results[i], qo_result_type(op, i));
  // Its regions have gone over to the new ops, so there is no way back.
  if (!mlirOperationGetNumRegions(op) && !keep_if_valid(b, op, end)) return false;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!qo_is_unused(qo_result(op, i))) qo_replace_uses(b, qo_result(op, i), results[i]);
  qo_erase(b, op);
  return true;
}

// One warning for all ops of one name that stay for one reason, at the first of them.
static void report_leftovers(qo_builder *b, MlirOperation module, const legalizer *state) {
  typedef struct {
    MlirOperation first;
    const char *reason;
    int64_t count;
  } group;
  QO_LIST(group *) groups = {0};
  qo_map known = {0};
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL)) {
    if (!qo_in_dialect(op, "tf") || qo_is(op, "tf.Yield") || is_skipped(b, op)) continue;
    const char *reason = rule_of(b, op) ? qo_map_get(&state->reasons, op.ptr) : NULL;
    if (!reason) reason = "no rule turns it into StableHLO";
    const char *key = interned(b, qo_arena_printf(b->arena, "%s %s", qo_name(op), reason));
    group *same = QO_MAP_SLOT(b->arena, &known, key, group);
    if (same->count++ > 0) continue;
    *same = (group){op, reason, 1};
    QO_PUSH(b->arena, &groups, same);
  }
  for (int64_t i = 0; i < groups.count; ++i) {
    const group *g = groups.at[i];
    const char *others =
        g->count > 1 ? qo_arena_printf(b->arena, ", with %" PRId64 " more like it", g->count - 1)
                     : "";
    qo_diagnose(MlirDiagnosticWarning, qo_loc(g->first), "'%s' op stays%s: %s", qo_name(g->first),
                others, g->reason);
  }
}

static const qo_pattern *const folding_patterns[] = {
    QO_PATTERN(drop_identity_before_folding, "tf.Identity", "tf.StopGradient"), NULL};
static const qo_pattern *const legalizing_patterns[] = {QO_PATTERN_FOR_ANY_OP(legalize_tf_op),
                                                        NULL};

static bool run_if_present(qo_builder *b, MlirOperation module, const char *op,
                           const char *passes) {
  return qo_collect(b->arena, module, op).count == 0 || qo_run_pipeline(b, module, passes);
}

static bool run(qo_builder *b, MlirOperation module) {
  static const struct {
    const qo_rule *rules;
    bool takes_complex;
  } families[] = {
      {qo_fourier_rules, true},     {qo_control_flow_rules, true},  {qo_diagonal_rules, true},
      {qo_elementwise_rules, true}, {qo_formula_rules, true},       {qo_gradient_rules, false},
      {qo_image_rules, false},      {qo_indexing_rules, true},      {qo_normalization_rules, false},
      {qo_product_rules, true},     {qo_real_formula_rules, false}, {qo_reduction_rules, false},
      {qo_shape_rules, true},       {qo_slicing_rules, true},       {qo_xla_rules, true}};
  legalizer state = {.arena = b->arena};
  for (int64_t i = 0; i < QO_COUNT(families); ++i) {
    for (const qo_rule *rule = families[i].rules; rule->op; ++rule) {
      qo_map_set(b->arena, &state.rules, interned(b, rule->op), (void *)rule);
      if (families[i].takes_complex) qo_map_set(b->arena, &state.takes_complex, rule, (void *)rule);
    }
  }

  qo_load_dialect(b->context, "shape");
  if (!run_if_present(b, module, "tf_executor.graph",
                      "func.func(tf-executor-to-functional-conversion{raise-control-flow=true})") ||
      !run_if_present(b, module, "tf.XlaCallModule",
                      "tf-xla-call-module-deserialization,stablehlo-xla-call-module-to-call"))
    return false;
  // Known shapes let more be folded, and constants make more shapes known.
  qo_infer_shapes_per_call(b, module);
  if (qo_option_bool(b->options, "fold-constants")) {
    if (!qo_apply_patterns(b, module, QO_PATTERN_SETS(folding_patterns), QO_TOP_DOWN)) return false;
    qo_tf_infer_shapes(b, module);
  }

  QO_SET_STATE(b, legalizer, &state);
  if (!qo_apply_patterns(b, module, QO_PATTERN_SETS(legalizing_patterns),
                         QO_TOP_DOWN | QO_NO_FOLDING))
    return false;
  report_leftovers(b, module, &state);
  return true;
}

static const qo_option_def options[] = {
    {"fold-constants", QO_OPTION_BOOL, "true",
     "Evaluate ops on constants instead of rewriting them"},
    {"skip-quantization-ops", QO_OPTION_BOOL, "false",
     "Leave the FakeQuant and QuantizeAndDequantize ops as they are"},
    {"skip-resize", QO_OPTION_BOOL, "false",
     "Leave ResizeBilinear and ResizeNearestNeighbor as they are"},
    {"skip-partitioned-calls", QO_OPTION_BOOL, "false",
     "Leave PartitionedCall and StatefulPartitionedCall as they are"},
    {"skip-ops", QO_OPTION_LIST, NULL, "Leave the ops of these names, such as tf.Erf, as they are"},
    {0}};

const qo_pass_def qo_tf_to_stablehlo_pass = {
    .name = "tf-stablehlo",
    .summary = "Turn a TensorFlow model into StableHLO",
    .description =
        "Dissolves executor islands, infers shapes, folds constants, and then rewrites the "
        "stateless ops on floats, integers and complex numbers: arithmetic, layers and their "
        "gradients, Fourier transforms, calls and control flow. Infeeds, outfeeds and the uniform "
        "and normal random ops are rewritten too; the latter lose their seeds. New ops keep the "
        "old one's location. Biases and activations get the forms that lifting looks for, after "
        "`-stablehlo-prepare-lifting` if there are batch norms.\n\n"
        "Each op that stays gets a warning with the reason, unless an option skips it. Tensors "
        "need a rank, and axes, paddings and windows must be constants. A dynamic batch size is "
        "fine for arithmetic, layers, reductions and reshapes; the batch axes of a product are "
        "then taken not to broadcast. An index out of range, a division by zero or a negative "
        "integer power no longer fails, but does what StableHLO does, and `CheckNumerics` no "
        "longer checks.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = options,
    .patterns = QO_PATTERN_SETS(folding_patterns, legalizing_patterns),
    .run = run,
    .spelling = "stablehlo",
};

const qo_pass_def qo_tf_to_mhlo_pass = {
    .name = "tf-mhlo",
    .summary = "Turn a TensorFlow model into MHLO",
    .description = "Does what `-tf-stablehlo` does, and writes the result as MHLO.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = options,
    .patterns = QO_PATTERN_SETS(folding_patterns, legalizing_patterns),
    .run = run,
    .spelling = "mhlo",
};
