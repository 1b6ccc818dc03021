// The one driver that every pattern goes through.
#include "quant-opt/pattern.h"

#include "lib/bridge/bridge.h"
#include "lib/ir/explain.h"
#include "lib/ir/hooks.h"
#include "lib/ir/internal.h"
#include "lib/ir/pattern_names.h"
#include "lib/ir/registry.h"
#include "lib/ir/replay.h"
#include "lib/ir/tally.h"

#include <string.h>

// Without these bounds, two patterns that undo each other would hang the greedy driver.
enum { MAX_SWEEPS = 16, BASE_REWRITES = 4096, REWRITES_PER_OP = 64 };

bool qo_abort_pass(qo_builder *b, MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  qo_vdiagnose(MlirDiagnosticError, qo_loc(op), op, format, arguments);
  va_end(arguments);
  for (; b; b = b->internals->parent) b->internals->aborted = true;
  return false;
}

static bool may_apply(qo_rewrite rewrite, MlirOperation root) {
  const qo_replay *replay = qo_running_replay();
  return (!replay || replay->rewrite_count < replay->rewrite_limit) &&
         qo_attempt_begin(rewrite, root);
}

static void count_in_replay(qo_rewrite rewrite) {
  qo_replay *replay = qo_running_replay();
  if (!replay) return;
  replay->rewrite_count++;
  replay->last_rewrite = rewrite;
}

// -sccp asks what an op would fold to if its operands were constants.
static bool is_speculation(MlirOperation op, const MlirAttribute *constants) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!QO_IS_NULL(constants[i]) && !qo_is_constant_op(qo_def(qo_operand(op, i)))) return true;
  return false;
}

bool qo_try_fold(qo_fold_hook *hook, MlirOperation op, const MlirAttribute *constants,
                 qo_folded *out_results) {
  MlirIdentifier name = mlirOperationGetName(op);
  qo_rewrite rewrite = {mlirIdentifierStr(name).data, name, qo_loc(op), .is_fold = true};
  if (!may_apply(rewrite, op)) return false;
  bool applied = hook(op, constants, out_results);
  qo_attempt_end(applied && !is_speculation(op, constants), out_results, true);
  if (applied) count_in_replay(rewrite);
  return applied;
}

static void note_erasure(MlirOperation op) { qo_note(QO_IS_ERASED, op); }

bool qo_try_pattern(const qo_pattern *pattern, qo_builder *parent, MlirRewriterBase rewriter,
                    MlirOperation op) {
  if ((parent && parent->internals->aborted) ||
      qo_pattern_is_disabled(qo_flags(qo_context(op)), pattern))
    return false;
  qo_rewrite rewrite = {pattern->name, mlirOperationGetName(op), qo_loc(op)};
  if (!may_apply(rewrite, op)) return false;
  struct qo_builder_internals internals = {.parent = parent, .pattern = pattern, .root = op};
  qo_builder b = {.context = qo_context(op),
                  .arena = &internals.arena,
                  .rewriter = rewriter,
                  .internals = &internals};
  if (parent) {
    b.options = parent->options;
    b.state = parent->state;
    internals.pass = parent->internals->pass;
  }
  qo_insert_before(&b, op);
  bool applied = qo_attempt_is_observed()
                     ? qo_bridge_rewrite_with_listener(pattern, &b, rewriter, op, note_erasure)
                     : pattern->rewrite(&b, op);
  qo_builder_release(&b);
  qo_attempt_end(applied, NULL, parent);
  if (!applied) return false;
  count_in_replay(rewrite);
  if (!qo_running_replay()) qo_tally_rewrite(pattern->name, rewrite.root, rewrite.loc);
  qo_tell_listener(pattern, NULL);
  qo_remarks_withdraw(pattern, op, rewrite.loc);
  return true;
}

typedef QO_LIST(qo_rooted_pattern) pattern_list;

// Also under each dialect that shares the table of the root's own.
static void add_for_root(qo_builder *b, pattern_list *list, const qo_pattern *pattern,
                         const char *root) {
  QO_PUSH(b->arena, list, (qo_rooted_pattern){pattern, root});
  const char *dot = strchr(root, '.');
  const qo_dialect_def *dialect;
  for (int64_t i = 0; dot && (dialect = qo_registered_dialect(i)); ++i) {
    const char *first = dialect->op_tables && *dialect->op_tables ? (*dialect->op_tables)->name : 0;
    if (!first || strncmp(first, root, (size_t)(dot - root + 1)) != 0) continue;
    const char *spelling = qo_arena_printf(b->arena, "%s%s", dialect->name, dot);
    if (!qo_str_eq(spelling, root)) QO_PUSH(b->arena, list, (qo_rooted_pattern){pattern, spelling});
  }
}

static pattern_list list_patterns(qo_builder *b, const qo_pattern_set *sets) {
  pattern_list list = {0};
  for (; sets && *sets; ++sets) {
    for (qo_pattern_set pattern = *sets; *pattern; ++pattern) {
      const char *const *root = (*pattern)->roots;
      if (!root) QO_PUSH(b->arena, &list, (qo_rooted_pattern){*pattern, NULL});
      for (; root && *root; ++root) add_for_root(b, &list, *pattern, *root);
    }
  }
  return list;
}

typedef struct {
  int64_t all, wide;
} op_counts;

static MlirWalkResult count_op(MlirOperation op, void *user) {
  op_counts *counts = user;
  counts->all++;
  if (qo_operand_count(op) >= QO_WIDE_OP_OPERANDS) counts->wide++;
  return MlirWalkResultAdvance;
}

// False if it did not converge.
static bool apply_greedily(MlirOperation root, MlirFrozenRewritePatternSet patterns, int mode) {
  op_counts counts = {0};
  mlirOperationWalk(root, count_op, &counts, MlirWalkPostOrder);
  MlirGreedyRewriteDriverConfig config = mlirGreedyRewriteDriverConfigCreate();
  mlirGreedyRewriteDriverConfigSetUseTopDownTraversal(config, mode & QO_TOP_DOWN);
  mlirGreedyRewriteDriverConfigEnableFolding(config, !(mode & QO_NO_FOLDING));
  mlirGreedyRewriteDriverConfigEnableConstantCSE(config, !(mode & QO_KEEP_CONSTANTS));
  mlirGreedyRewriteDriverConfigSetMaxIterations(config, MAX_SWEEPS + counts.wide);
  mlirGreedyRewriteDriverConfigSetMaxNumRewrites(config,
                                                 BASE_REWRITES + REWRITES_PER_OP * counts.all);
  MlirLogicalResult result = mlirApplyPatternsAndFoldGreedilyWithOp(root, patterns, config);
  mlirGreedyRewriteDriverConfigDestroy(config);
  return mlirLogicalResultIsSuccess(result);
}

bool qo_apply_patterns(qo_builder *b, MlirOperation root, const qo_pattern_set *sets, int mode) {
  qo_note(QO_LOST_TRACK, (MlirOperation){0});
  pattern_list list = list_patterns(b, sets);
  MlirFrozenRewritePatternSet patterns =
      qo_bridge_freeze_patterns(b->context, b, list.at, list.count, mode & QO_CANONICALIZE);
  bool converged = true;
  if (mode & QO_ONE_WALK)
    qo_bridge_apply_in_one_walk(root, patterns);
  else
    converged = apply_greedily(root, patterns, mode);
  mlirFrozenRewritePatternSetDestroy(patterns);
  if (b->internals->aborted) return false;
  if (!converged) qo_note_endless_rewriting();
  return converged || qo_abort_pass(b, root, "was rewritten without end: %s",
                                    qo_describe_endless_rewriting(b->arena, qo_running_name(b)));
}
