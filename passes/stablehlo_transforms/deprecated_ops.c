// The ops that StableHLO 1.0 deprecated -> those that it keeps.
#include "dialects/stablehlo/attrs.h"
#include "passes/stablehlo_transforms/replace.h"
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

static bool broadcast_to_broadcast_in_dim(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirType type = qo_result_type(op, 0);
  qo_dims axes = qo_dims_range(qo_rank(type) - qo_value_rank(x), qo_rank(type));
  MlirValue y = qo_emit(b, "broadcast_in_dim", type, QO_VALUES(x),
                        QO_ATTRS({"broadcast_dimensions", qo_dims_attr(b->context, axes)}));
  return qo_keep_if_valid(b, qo_def(y)) && qo_forward(b, op, y);
}

static bool create_token_to_after_all(qo_builder *b, MlirOperation op) {
  return qo_become(b, op, "after_all", QO_NO_VALUES, QO_NO_ATTRS);
}

static bool cross_replica_sum_to_all_reduce(qo_builder *b, MlirOperation op) {
  MlirValue sum = qo_emit(b, "all_reduce", qo_result_type(op, 0), QO_VALUES(qo_operand(op, 0)),
                          QO_ATTRS({"replica_groups", qo_attr(op, "replica_groups")}));
  qo_emit_combiner(b, "add", qo_def(sum), 0);
  return qo_forward(b, op, sum);
}

static bool dot_to_general_dot(qo_builder *b, MlirOperation op) {
  qo_contraction axes = qo_hlo_contraction_of(op);
  MlirValue y = qo_emit(b, "dot_general", qo_result_type(op, 0), qo_operands(b->arena, op),
                        QO_ATTRS({"dot_dimension_numbers", qo_hlo_dot_attr(b->context, &axes)},
                                 {"precision_config", qo_attr(op, "precision_config")}));
  return qo_keep_if_valid(b, qo_def(y)) && qo_forward(b, op, y);
}

// unary_einsum(x) {"ab->a"} -> einsum(1, x) {",ab->a"}
static bool unary_einsum_to_einsum(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  if (qo_is_quantized(qo_type(x))) return qo_decline(b, "its type may not hold the factor 1");
  const char *config = qo_arena_printf(b->arena, ",%s", qo_attr_string(op, "einsum_config"));
  return qo_become(b, op, "einsum", QO_VALUES(qo_emit_scalar(b, qo_type(x), 1), x),
                   QO_ATTRS({"einsum_config", qo_string_attr(b->context, config)}));
}

static bool refuse_op_without_successor(qo_builder *b, MlirOperation op) {
  return qo_option_bool(b->options, "fail-on-unused") &&
         qo_abort_pass(b, op,
                       "is deprecated, and no other op replaces it; fail-on-unused=false keeps it");
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(broadcast_to_broadcast_in_dim, "stablehlo.broadcast"),
                QO_PATTERN(create_token_to_after_all, "stablehlo.create_token"),
                QO_PATTERN(cross_replica_sum_to_all_reduce, "stablehlo.cross-replica-sum"),
                QO_PATTERN(dot_to_general_dot, "stablehlo.dot"),
                QO_PATTERN(unary_einsum_to_einsum, "stablehlo.unary_einsum"),
                QO_PATTERN(refuse_op_without_successor, "stablehlo.map", "stablehlo.rng")),
    NULL,
};

static bool run(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, patterns, QO_ONE_WALK);
}

const qo_pass_def qo_deprecated_ops_pass = {
    .name = "stablehlo-legalize-deprecated-ops",
    .summary = "Replace StableHLO's deprecated ops by their successors",
    .description = "`broadcast`, `create_token`, `cross-replica-sum`, `dot` and `unary_einsum` "
                   "become `broadcast_in_dim`, `after_all`, `all_reduce`, `dot_general` and "
                   "`einsum`. `einsum` and `torch_index_select` stay.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"fail-on-unused", QO_OPTION_BOOL, "true", "Refuse map and rng, which have no successor"}),
    .patterns = patterns,
    .run = run,
};
