// Fuses ops with the casts around them (quantizer.h).
#include "passes/quantize/layer_facts.h"
#include "passes/quantize/non_finite.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/quantizer.h"

typedef struct {
  const qo_quantizer *quantizer;
  int mode;
  qo_arena *arena;
  qo_map reasons; // From layers to why they were last declined.
} fusing;

//===--- Matching the casts -------------------------------------------------------------------===//

static MlirValue stored_operand(MlirValue operand) {
  MlirValue stored = qo_operand(qo_match(operand, QO_DCAST), 0);
  return !QO_IS_NULL(stored) && qo_is_quantized(qo_type(stored)) ? stored : (MlirValue){0};
}

static double scale_of(qo_arena *arena, MlirType type) {
  return qo_quantization_of(arena, type).scales[0];
}

// Null unless all users are qcasts. Of several types the coarsest, which clips the least.
static MlirType stored_result_type(qo_arena *arena, MlirValue result) {
  MlirType coarsest = {0};
  QO_FOR_EACH_USE(use, result) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (!qo_is(user, QO_QCAST)) return (MlirType){0};
    MlirType type = qo_result_type(user, 0);
    if (!qo_is_quantized(type)) return (MlirType){0};
    if (QO_IS_NULL(coarsest) || scale_of(arena, type) > scale_of(arena, coarsest)) coarsest = type;
  }
  return coarsest;
}

static bool refuse_operand(qo_builder *b, MlirOperation op, int64_t index, qo_op_facts facts,
                           qo_error *error) {
  bool is_constant = qo_is_constant_op(qo_def(qo_operand(op, index)));
  if (index == facts.bias) return qo_fail(error, "its bias has no quantized type");
  if (index != facts.weights) return qo_fail(error, "its input has no calibrated range");
  if (!is_constant) return qo_fail(error, "its weights are no constant, and have no range");
  qo_tensor *weights = qo_const_tensor(b, qo_operand(op, index));
  if (!weights) return qo_fail(error, "its weights are elided, or cannot be read");
  const char *non_finite = qo_non_finite_in(qo_builder_workspace(b), weights);
  if (non_finite) return qo_fail(error, "its weights hold %s", non_finite);
  return qo_fail(error, weights->count ? "its weights are too few" : "its weights are empty");
}

static bool match_casts(qo_builder *b, MlirOperation op, qo_op_facts facts,
                        qo_signature *out_signature, qo_error *error) {
  qo_arena *arena = b->arena;
  bool is_hybrid = facts.treatment == QO_QUANTIZE_WEIGHTS, has_casts = false;
  bool gives_floats = is_hybrid || facts.treatment == QO_QUANTIZE_FACTORS;
  MlirValue *operands = QO_NEW(arena, MlirValue, qo_operand_count(op));
  MlirType *results = QO_NEW(arena, MlirType, qo_result_count(op));
  *out_signature = (qo_signature){{operands, qo_operand_count(op)}, {results, qo_result_count(op)}};
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    operands[i] = qo_operand(op, i);
    if (!qo_is_float(qo_type(operands[i])) || (is_hybrid && i != facts.weights) ||
        (gives_floats && i == facts.bias))
      continue;
    operands[i] = stored_operand(operands[i]);
    if (QO_IS_NULL(operands[i])) return refuse_operand(b, op, i, facts, error);
    has_casts = true;
  }
  if (!has_casts) return qo_fail(error, "it has no float operand to quantize");
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    results[i] = qo_result_type(op, i);
    if (!qo_is_float(results[i]) || gives_floats) continue;
    MlirType stored = stored_result_type(arena, qo_result(op, i));
    if (!QO_IS_NULL(stored))
      results[i] = stored;
    else if (facts.treatment != QO_QUANTIZE_OPERANDS)
      return qo_fail(error, "its result has no calibrated range, or is also used without it");
  }
  return true;
}

static bool has_one_quantized_type(qo_arena *arena, qo_signature signature, qo_role role) {
  MlirType shared = {0};
  qo_types sides[] = {qo_types_of(arena, signature.operands), signature.results};
  for (int64_t side = 0; side < QO_COUNT(sides); ++side)
    for (int64_t i = 0; i < sides[side].count; ++i) {
      MlirType type = qo_element_type(sides[side].at[i]);
      if (!qo_is_quantized(type)) continue;
      if (!QO_IS_NULL(shared) && !QO_SAME(type, shared)) return false;
      shared = type;
    }
  return role == QO_ROLE_COPY || qo_is_per_tensor(shared);
}

static bool is_cast(MlirOperation op) { return QO_IS_ANY(op, QO_QCAST, QO_DCAST); }

static bool follows_quantized_op(qo_signature signature) {
  for (int64_t i = 0; i < signature.operands.count; ++i) {
    MlirOperation source = qo_def(signature.operands.at[i]);
    if (qo_is_quantized(qo_type(signature.operands.at[i])) && !QO_IS_NULL(source) &&
        !is_cast(source) && !qo_is_constant_op(source))
      return true;
  }
  return false;
}

static bool feeds_float_layer(MlirOperation dcast) {
  QO_FOR_EACH_USE(use, qo_result(dcast, 0)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (qo_is_lifted_call(user) && !qo_is_quantizable(user)) return true;
  }
  return false;
}

// Not if a float layer, such as a debugger's reference, would get rounded values too.
static bool precedes_quantized_op(MlirOperation op, qo_signature signature) {
  bool found = false;
  for (int64_t i = 0; i < signature.results.count; ++i) {
    if (!qo_is_quantized(signature.results.at[i])) continue;
    QO_FOR_EACH_USE(qcast, qo_result(op, i)) {
      QO_FOR_EACH_USE(use, qo_result(mlirOpOperandGetOwner(qcast), 0)) {
        MlirOperation user = mlirOpOperandGetOwner(use);
        if (is_cast(user) && feeds_float_layer(user)) return false;
        found |= !is_cast(user);
      }
    }
  }
  return found;
}

//===--- Replacing ----------------------------------------------------------------------------===//

static void try_again(qo_builder *b, MlirOperation op) {
  if (QO_IS_NULL(op)) return;
  mlirRewriterBaseStartOpModification(b->rewriter, op);
  mlirRewriterBaseFinalizeOpModification(b->rewriter, op);
}

// The ops beyond the casts are now next to a quantized op, which the driver cannot know.
static void try_neighbours_again(qo_builder *b, qo_values operands, qo_values results) {
  for (int64_t i = 0; i < operands.count; ++i)
    try_again(b, qo_def(qo_operand(qo_match(operands.at[i], QO_QCAST), 0)));
  for (int64_t i = 0; i < results.count; ++i) {
    QO_FOR_EACH_USE(cast, results.at[i]) {
      if (!qo_is(mlirOpOperandGetOwner(cast), QO_DCAST)) continue;
      QO_FOR_EACH_USE(use, qo_result(mlirOpOperandGetOwner(cast), 0)) {
        try_again(b, mlirOpOperandGetOwner(use));
      }
    }
  }
}

// A qcast to another type than `stored` has stays, and requantizes.
static void replace_result(qo_builder *b, MlirValue result, MlirValue stored) {
  if (QO_SAME(qo_type(result), qo_type(stored))) {
    qo_replace_uses(b, result, stored);
    return;
  }
  qo_ops qcasts = qo_users(b->arena, result);
  for (int64_t i = 0; i < qcasts.count; ++i)
    if (QO_SAME(qo_result_type(qcasts.at[i], 0), qo_type(stored)))
      qo_replace(b, qcasts.at[i], stored);
  if (!qo_is_unused(result))
    qo_replace_uses(b, result, qo_build_cast_op(b, "dcast", qo_type(result), stored, QO_NO_ATTRS));
}

static bool replace_op(qo_builder *b, MlirOperation op, qo_quantize_hook *hook,
                       qo_signature signature, qo_error *error) {
  fusing *f = QO_STATE(b, fusing);
  qo_values results;
  bool ok = hook(b, op, signature, &results, error);
  if (!ok) return false;
  qo_insert_before(b, op);
  for (int64_t i = 0; i < results.count; ++i) replace_result(b, qo_result(op, i), results.at[i]);
  qo_map_set(f->arena, &f->reasons, op.ptr, NULL);
  qo_erase(b, op);
  try_neighbours_again(b, signature.operands, results);
  return true;
}

//===--- Debugging ----------------------------------------------------------------------------===//

static bool is_no_dump(MlirOperation op) { return !qo_is_dump(op); }

// Looks through up to `casts` casts.
static bool has_user(MlirValue value, bool (*is_wanted)(MlirOperation), int casts) {
  QO_FOR_EACH_USE(use, value) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (casts > 0 && is_cast(user) ? has_user(qo_result(user, 0), is_wanted, casts - 1)
                                   : is_wanted(user))
      return true;
  }
  return false;
}

bool qo_is_float_twin(MlirOperation op) {
  return qo_is_lifted_call(op) && !qo_is_quantizable(op) && qo_result_count(op) == 1 &&
         has_user(qo_result(op, 0), qo_is_float_dump, 2);
}

// With float_per_layer the model goes on from the twins, and must not be rounded between them.
static bool runs_on_float_twins(qo_arena *arena, MlirOperation func) {
  qo_ops ops = qo_collect(arena, func, NULL);
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_is_float_twin(ops.at[i]) && has_user(qo_result(ops.at[i], 0), is_no_dump, 2))
      return true;
  return false;
}

//===--- Patterns -----------------------------------------------------------------------------===//

static qo_op_facts facts_of(qo_builder *b, MlirOperation op) {
  fusing *f = QO_STATE(b, fusing);
  qo_op_facts facts = qo_facts_of(b, f->quantizer, op);
  return facts;
}

bool qo_has_quantized_operand(MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (qo_is_quantized(qo_operand_type(op, i))) return true;
  return false;
}

// qcast(layer(dcast(x), dcast(w))) -> quantized layer(x, w)
static bool quantize_layer(qo_builder *b, MlirOperation op) {
  fusing *f = QO_STATE(b, fusing);
  if (!qo_is_call_of_kind(op, f->quantizer->calls)) return false;
  qo_op_facts facts = facts_of(b, op);
  if (!qo_is_layer_treatment(facts.treatment) || qo_has_quantized_operand(op)) return false;
  qo_signature signature;
  qo_error error;
  if (match_casts(b, op, facts, &signature, &error)) {
    qo_layer_facts for_dumps = qo_gather_layer_facts(b, op, signature);
    if (replace_op(b, op, f->quantizer->quantize_layer, signature, &error)) {
      qo_note_layer_facts(b, &for_dumps);
      return true;
    }
  }
  qo_map_set(f->arena, &f->reasons, op.ptr, qo_arena_printf(f->arena, "%s", error.message));
  return qo_decline(b, "%s", error.message);
}

// qcast(op(dcast(x))) -> op(x), if both casts have one type
static bool quantize_same_scale_op(qo_builder *b, MlirOperation op) {
  fusing *f = QO_STATE(b, fusing);
  if (!(f->mode & QO_QUANTIZE_SAME_SCALE_OPS) || !qo_can_share_scale(op)) return false;
  qo_op_facts facts = facts_of(b, op);
  qo_signature signature;
  qo_error error;
  if (facts.treatment != QO_SHARE_SCALE || !match_casts(b, op, facts, &signature, &error))
    return false;
  if (!has_one_quantized_type(b->arena, signature, facts.role))
    return qo_decline(b, "its operands and results do not share one scale");
  if (f->mode & QO_ONLY_NEXT_TO_LAYERS && !follows_quantized_op(signature) &&
      !precedes_quantized_op(op, signature))
    return qo_decline(b, "no quantized op is next to it");
  return replace_op(b, op, f->quantizer->quantize_same_scale_op, signature, &error) ||
         qo_decline(b, "%s", error.message);
}

// qcast(activation(dcast(y))) -> y, for a quantized op y and an activation that is marked as idle
static bool drop_idle_activation(qo_builder *b, MlirOperation op) {
  if (qo_role_of(op) != QO_ROLE_ACTIVATION || !qo_has_attr(op, QO_IDLE_ATTR)) return false;
  MlirValue stored = stored_operand(qo_operand(op, qo_describe(op).input)),
            result = qo_result(op, 0);
  if (QO_IS_NULL(stored) || !follows_quantized_op((qo_signature){QO_VALUES(stored)}) ||
      !QO_SAME(stored_result_type(b->arena, result), qo_type(stored)))
    return false;
  replace_result(b, result, stored);
  qo_erase(b, op);
  try_neighbours_again(b, QO_NO_VALUES, QO_VALUES(stored));
  return true;
}

const qo_pattern *const qo_quantize_op_patterns[] = {
    QO_PATTERN_FOR_ANY_OP(quantize_layer), QO_PATTERN_FOR_ANY_OP(quantize_same_scale_op),
    QO_PATTERN_FOR_ANY_OP(drop_idle_activation), NULL};

bool qo_quantize_ops(qo_builder *b, MlirOperation func, const qo_quantizer *quantizer, int mode) {
  if (runs_on_float_twins(b->arena, func)) mode &= ~QO_QUANTIZE_SAME_SCALE_OPS;
  fusing f = {.quantizer = quantizer, .mode = mode, .arena = b->arena};
  QO_SET_STATE(b, fusing, &f);
  bool ok = qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_quantize_op_patterns), 0);
  if (!ok || !(mode & QO_NOTE_FLOAT_LAYERS)) return ok;

  qo_ops ops = qo_collect(b->arena, func, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    if (qo_has_attr(ops.at[i], QO_IDLE_ATTR))
      qo_set_attr(b, ops.at[i], QO_IDLE_ATTR, (MlirAttribute){0});
    const char *reason = qo_map_get(&f.reasons, ops.at[i].ptr);
    if (reason && qo_is_quantizable(ops.at[i]) && !qo_has_quantized_operand(ops.at[i]))
      qo_keep_in_float(b, ops.at[i], "%s", reason);
  }
  return true;
}
