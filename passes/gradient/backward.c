#include "passes/gradient/backward.h"

#include "dialects/common/blocks.h"
#include "dialects/tf_type/types.h"
#include "passes/gradient/rules.h"

#include <inttypes.h>

// All ops of one name that cannot be differentiated for one reason.
typedef struct {
  const char *name, *reason;
  MlirLocation loc;
  int64_t count;
} refusal;

typedef struct {
  QO_LIST(refusal) refusals;
  bool has_path; // From any source to any result.
} findings;

struct qo_backward_internals {
  qo_map varying;   // The values that depend on a source.
  qo_map gradients; // By value.
  MlirOperation op;
  const char *reason; // Why the rule of `op` failed.
  findings *found;
};

bool qo_has_gradient(MlirType type) {
  return qo_is_tensor(type) && (qo_is_float(type) || qo_is_complex(type) || qo_is_quantized(type));
}

//===--- What rules call ----------------------------------------------------------------------===//

static MlirValue gradient_of(const qo_backward *g, MlirValue value) {
  return (MlirValue){qo_map_get(&g->internals->gradients, value.ptr)};
}

static void set_gradient(qo_backward *g, MlirValue value, MlirValue gradient) {
  qo_map_set(g->b->arena, &g->internals->gradients, value.ptr, (void *)gradient.ptr);
}

static MlirValue zeros_for(qo_builder *b, MlirValue value) {
  MlirType type = qo_expressed_type(qo_type(value));
  if (qo_has_static_shape(type)) return qo_emit_constant(b, qo_splat_attr(type, 0));
  return qo_emit_broadcast(b, qo_emit_scalar(b, type, 0), QO_NO_DIMS, type,
                           qo_emit_shape(b, value));
}

static MlirValue gradient_or_zeros(qo_backward *g, MlirValue value) {
  return QO_IS_NULL(gradient_of(g, value)) ? zeros_for(g->b, value) : gradient_of(g, value);
}

MlirValue qo_result_gradient(qo_backward *g, int64_t index) {
  return gradient_or_zeros(g, qo_result(g->internals->op, index));
}

bool qo_value_needs_gradient(const qo_backward *g, MlirValue value) {
  return !QO_IS_NULL(value) && qo_map_get(&g->internals->varying, value.ptr);
}

bool qo_needs_gradient(const qo_backward *g, int64_t index) {
  return qo_value_needs_gradient(g, qo_operand(g->internals->op, index));
}

bool qo_add_value_gradient(qo_backward *g, MlirValue value, MlirValue gradient) {
  if (QO_IS_NULL(gradient)) return false;
  if (!qo_value_needs_gradient(g, value)) return true;
  MlirType type = qo_expressed_type(qo_type(value));
  if (!qo_shapes_compatible(qo_type(gradient), type))
    return qo_refuse_gradient(g, "its rule gives a %s for a %s", qo_type_text(qo_type(gradient)),
                              qo_type_text(type));
  gradient = qo_emit_as(g->b, gradient, type);
  MlirValue sum = gradient_of(g, value);
  set_gradient(g, value,
               QO_IS_NULL(sum) ? gradient
                               : qo_emit(g->b, "add", type, QO_VALUES(sum, gradient), QO_NO_ATTRS));
  return true;
}

bool qo_add_gradient(qo_backward *g, int64_t index, MlirValue gradient) {
  return qo_add_value_gradient(g, qo_operand(g->internals->op, index), gradient);
}

bool qo_refuse_gradient(qo_backward *g, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g->internals->reason = qo_arena_vprintf(g->b->arena, format, arguments);
  va_end(arguments);
  return false;
}

bool qo_no_gradient(qo_backward *g QO_UNUSED, MlirOperation op QO_UNUSED) { return true; }

bool qo_pass_gradient(qo_backward *g, MlirOperation op) {
  for (int64_t i = 0; i < QO_MIN(qo_operand_count(op), qo_result_count(op)); ++i) {
    MlirValue gradient = gradient_of(g, qo_result(op, i));
    if (!QO_IS_NULL(gradient) && !qo_add_gradient(g, i, gradient)) return false;
  }
  return true;
}

//===--- Forward: what depends on the sources -------------------------------------------------===//

static qo_values inputs_of(qo_builder *b, MlirOperation op) {
  qo_values operands = qo_operands(b->arena, op);
  if (mlirOperationGetNumRegions(op) == 0) return operands;
  return qo_values_concat(b->arena, operands, qo_captured_values(b->arena, op));
}

static void mark_varying(qo_backward *g, MlirValue value) {
  MlirType type = qo_type(value);
  // No rule takes a tuple or a list, but a path through one must not pass for no path.
  if (qo_has_gradient(type) || mlirTypeIsATuple(type) || qo_tf_is_variant(type))
    qo_map_set(g->b->arena, &g->internals->varying, value.ptr, g);
}

static void note_refusal(qo_backward *g, MlirOperation op, const char *reason) {
  findings *found = g->internals->found;
  for (int64_t i = 0; i < found->refusals.count; ++i) {
    refusal *same = &found->refusals.at[i];
    if (!qo_is(op, same->name) || !qo_str_eq(reason, same->reason)) continue;
    ++same->count;
    return;
  }
  QO_PUSH(g->b->arena, &found->refusals, (refusal){qo_name(op), reason, qo_loc(op), 1});
}

static void propagate_variation(qo_backward *g, MlirOperation op) {
  qo_values inputs = inputs_of(g->b, op);
  bool varies = false, has_variable = false;
  for (int64_t i = 0; i < inputs.count; ++i) {
    varies |= qo_value_needs_gradient(g, inputs.at[i]);
    has_variable |= qo_tf_is_resource(qo_type(inputs.at[i]));
  }
  if (!varies || qo_gradient_hook_of(op) == qo_no_gradient) return;
  if (has_variable) note_refusal(g, op, "gradients do not flow through variables");
  for (int64_t i = 0; i < qo_result_count(op); ++i) mark_varying(g, qo_result(op, i));
}

//===--- Backward -----------------------------------------------------------------------------===//

static bool has_ranks(const qo_backward *g, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i) {
    MlirType type = qo_type(values.at[i]);
    if (qo_has_gradient(type) ? !qo_has_rank(type) : qo_value_needs_gradient(g, values.at[i]))
      return false;
  }
  return true;
}

static bool apply_rule(qo_backward *g, MlirOperation op, qo_values inputs) {
  qo_gradient_hook *hook = qo_gradient_hook_of(op);
  if (!hook && qo_in_dialect(op, "tf"))
    return qo_refuse_gradient(g, "it has no rule, and -tf-stablehlo does not lower it");
  if (!hook && qo_in_dialect(op, "tfl"))
    return qo_refuse_gradient(g, "it has no rule, and -tfl-to-tf does not lower it");
  if (!hook) return qo_refuse_gradient(g, "it has no rule");
  // A loop says more of why it was not unrolled.
  if (!QO_IS_ANY(op, "stablehlo.while", "tf.WhileRegion") &&
      !(has_ranks(g, inputs) && has_ranks(g, qo_results(g->b->arena, op))))
    return qo_refuse_gradient(g, "it has values that are no ranked tensors");
  g->internals->reason = "its rule failed";
  return hook(g, op);
}

static void visit(qo_backward *g, MlirOperation op) {
  bool is_on_path = false;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    is_on_path |= !QO_IS_NULL(gradient_of(g, qo_result(op, i)));
  qo_values inputs = is_on_path ? inputs_of(g->b, op) : QO_NO_VALUES;
  bool varies = false;
  for (int64_t i = 0; i < inputs.count; ++i) varies |= qo_value_needs_gradient(g, inputs.at[i]);
  if (!varies) return;

  g->internals->op = op;
  g->b->loc = qo_loc(op);
  if (apply_rule(g, op, inputs)) return;
  note_refusal(g, op, g->internals->reason);
  // Any gradient will do to find the other ops that fail.
  for (const MlirValue *input = inputs.at; input < inputs.at + inputs.count; ++input) {
    if (!qo_value_needs_gradient(g, *input)) continue;
    bool has_zeros = qo_has_gradient(qo_type(*input)) && qo_has_rank(qo_type(*input));
    set_gradient(g, *input, has_zeros ? zeros_for(g->b, *input) : *input);
  }
}

static qo_values run(qo_builder *b, const qo_forward *forward, findings *found) {
  struct qo_backward_internals internals = {.found = found};
  qo_backward g = {b, &internals};
  for (int64_t i = 0; i < forward->sources.count; ++i) mark_varying(&g, forward->sources.at[i]);
  for (int64_t i = 0; i < forward->ops.count; ++i) propagate_variation(&g, forward->ops.at[i]);
  for (int64_t i = 0; i < forward->results.count; ++i) {
    found->has_path |= qo_value_needs_gradient(&g, forward->results.at[i]);
    if (qo_has_rank(qo_type(forward->results.at[i])))
      qo_add_value_gradient(&g, forward->results.at[i], forward->seeds.at[i]);
    else
      set_gradient(&g, forward->results.at[i], forward->seeds.at[i]);
  }
  for (int64_t i = forward->ops.count - 1; i >= 0; --i) visit(&g, forward->ops.at[i]);

  MlirValue *gradients = QO_NEW(b->arena, MlirValue, forward->sources.count);
  for (int64_t i = 0; i < forward->sources.count; ++i)
    gradients[i] = gradient_or_zeros(&g, forward->sources.at[i]);
  return (qo_values){gradients, forward->sources.count};
}

qo_values qo_backpropagate_within(qo_backward *g, const qo_forward *forward) {
  return run(g->b, forward, g->internals->found);
}

bool qo_backpropagate(qo_builder *b, const qo_forward *forward, qo_values *out_gradients) {
  findings found = {0};
  *out_gradients = run(b, forward, &found);
  for (int64_t i = found.refusals.count - 1; i >= 0; --i) {
    const refusal *r = &found.refusals.at[i];
    const char *others =
        r->count > 1 ? qo_arena_printf(b->arena, ", nor can %" PRId64 " more like it", r->count - 1)
                     : "";
    qo_error_at(r->loc, "'%s' op cannot be differentiated%s: %s", r->name, others, r->reason);
  }
  if (!found.has_path && found.refusals.count == 0)
    qo_diagnose(MlirDiagnosticWarning, b->loc,
                "all gradients are zero: no path of floats or quantized values leads to a result");
  return found.refusals.count == 0;
}
