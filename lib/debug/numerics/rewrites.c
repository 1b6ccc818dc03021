#include "lib/debug/numerics/rewrites.h"

#include "lib/bridge/bridge.h"
#include "lib/debug/numerics/journal.h"
#include "lib/ir/limits.h"
#include "lib/support/hash.h"

#include <math.h>
#include <stdlib.h>

// How many levels of producers a rewrite may rely on without having looked at them.
enum { PRODUCER_DEPTH = 8 };
// Rewrites with larger constants are alike if these have the same kinds of values at their start.
enum { EXACT_ELEMENTS = 16, SURVEYED_ELEMENTS = 4096 };

struct qo_rewrite_checker {
  qo_rewrite_observer observer;
  qo_arena arena;
  MlirOperation library;
  qo_journal journal;
  const char *function; // Around the root of the present attempt.
  bool is_nested;
  qo_map findings;         // By the interned key of an excerpt.
  qo_map has_excerpt;      // By the name of a function.
  qo_map compared_counts;  // Of excerpts, by pattern.
  int64_t *compared_count; // That of the present rewrite's.
  qo_ledger ledger;
};

//===--- Like rewrites ------------------------------------------------------------------------===//

typedef struct {
  qo_arena arena;
  qo_workspace *ws;
  qo_hash *hash;
  qo_map numbers; // Of the values, in the order in which they appear.
} likeness;

static void add_address(likeness *l, const void *address) {
  qo_hash_add(l->hash, (const void *)&address, sizeof address);
}

static void add_value(likeness *l, MlirValue value) {
  int64_t *number = qo_map_get(&l->numbers, value.ptr);
  if (!number) {
    number = QO_NEW(&l->arena, int64_t, 1);
    *number = l->numbers.count;
    qo_map_set(&l->arena, &l->numbers, value.ptr, number);
  }
  qo_hash_add_number(l->hash, *number);
  add_address(l, qo_type(value).ptr);
}

static bool add_weights(likeness *l, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  if (!qo_is_constant_op(op) || qo_element_count(type) <= EXACT_ELEMENTS ||
      (!qo_is_float(type) && qo_bit_width(type) > 8))
    return false;
  MlirAttribute value = qo_constant(qo_result(op, 0));
  if (QO_IS_NULL(value) || mlirDenseElementsAttrIsSplat(value)) return false;
  qo_tensor *x = qo_compute(l->ws, qo_attr_tensor(l->ws, value));
  struct {
    bool negative, zero, positive, not_finite;
  } has = {0};
  for (int64_t i = 0; x && i < QO_MIN(x->count, SURVEYED_ELEMENTS); ++i) {
    double element = qo_tensor_double(x, i);
    has.negative |= element < 0;
    has.zero |= element == 0;
    has.positive |= element > 0;
    has.not_finite |= !isfinite(element);
  }
  qo_hash_add(l->hash, &has, sizeof has);
  return true;
}

static MlirWalkResult add_op(MlirOperation op, void *data) {
  likeness *l = data;
  add_address(l, mlirOperationGetName(op).ptr);
  if (!add_weights(l, op)) add_address(l, qo_bridge_attr_dictionary(op).ptr);
  for (int64_t i = 0; i < qo_operand_count(op); ++i) add_value(l, qo_operand(op, i));
  for (int64_t i = 0; i < qo_result_count(op); ++i) add_value(l, qo_result(op, i));
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    qo_values arguments = qo_arguments(&l->arena, qo_block(op, i));
    for (int64_t k = 0; k < arguments.count; ++k) add_value(l, arguments.at[k]);
  }
  return MlirWalkResultAdvance;
}

static const char *key_of(qo_excerpt excerpt) {
  MlirContext context = qo_context(excerpt.before);
  likeness l = {.ws = qo_limited_workspace(context)};
  l.hash = qo_hash_create(&l.arena);
  mlirOperationWalk(qo_parent(excerpt.before), add_op, &l, MlirWalkPreOrder);
  mlirOperationWalk(qo_parent(excerpt.after), add_op, &l, MlirWalkPreOrder);
  const char *key = qo_intern(context, qo_ref(qo_hash_digits(&l.arena, l.hash)));
  qo_workspace_destroy(l.ws);
  qo_arena_clear(&l.arena);
  return key;
}

//===--- One excerpt --------------------------------------------------------------------------===//

static qo_finding unchecked(const char *reason) { return (qo_finding){QO_UNCHECKED, reason}; }

// Half of a conversion may leave a value with a type that only the other half gives a meaning.
static bool results_correspond(qo_excerpt excerpt) {
  MlirOperation before = qo_last_op(qo_block(excerpt.before, 0));
  MlirOperation after = qo_last_op(qo_block(excerpt.after, 0));
  for (int64_t i = 0; i < qo_operand_count(before); ++i) {
    MlirType from = qo_operand_type(before, i), to = qo_operand_type(after, i);
    if (!qo_is_quantized(from) && !qo_is_quantized(to) && qo_is_float(from) != qo_is_float(to))
      return false;
  }
  return true;
}

static qo_finding compare(qo_rewrite_checker *checker, qo_excerpt excerpt) {
  if (qo_operand_count(qo_last_op(qo_block(excerpt.before, 0))) == 0)
    return (qo_finding){QO_AGREES};
  if (!results_correspond(excerpt)) return unchecked("it changes the type of a value");
  if (!qo_verifies_quietly(qo_parent(excerpt.before)) ||
      !qo_verifies_quietly(qo_parent(excerpt.after)))
    return unchecked("its ops are not valid on their own");
  return qo_compare_excerpts(excerpt.before, excerpt.after, (*checker->compared_count)++);
}

// A finding, and the excerpt that it is about.
typedef struct {
  qo_finding finding;
  qo_excerpt excerpt;
} trial;

static trial try_excerpt(qo_rewrite_checker *checker, qo_excerpt excerpt) {
  if (QO_IS_NULL(excerpt.before))
    return (trial){unchecked("it cannot be cut out of its function"), excerpt};
  const char *key = key_of(excerpt);
  qo_finding *known = qo_map_get(&checker->findings, key);
  if (known) return (trial){*known, excerpt};
  known = QO_NEW(&checker->arena, qo_finding, 1);
  *known = compare(checker, excerpt);
  qo_map_set(&checker->arena, &checker->findings, key, known);
  return (trial){*known, excerpt};
}

//===--- One rewrite --------------------------------------------------------------------------===//

static bool differs(qo_finding finding) {
  return finding.verdict == QO_DIFFERS || finding.verdict == QO_DIFFERS_IF_NOT_FINITE;
}

static trial try_with_producers(qo_rewrite_checker *checker, qo_excerpt_request *request) {
  for (request->producer_depth = PRODUCER_DEPTH;; request->producer_depth /= 2) {
    trial t = try_excerpt(checker, qo_excerpt_create(&checker->journal, *request));
    if (t.finding.verdict != QO_UNCHECKED || request->producer_depth == 1) return t;
    qo_excerpt_destroy(t.excerpt);
  }
}

// Producers seldom hit a tie or a bound exactly. So the rewrite gets inputs of its own once more,
// from within the ranges that the producers were seen to give.
static trial try_within_ranges(qo_rewrite_checker *checker, qo_excerpt_request request) {
  qo_excerpt core =
      qo_excerpt_create(&checker->journal, (qo_excerpt_request){request.folded, request.library});
  request.probes = core.inputs;
  qo_excerpt producers = qo_excerpt_create(&checker->journal, request);
  bool has_ranges = !QO_IS_NULL(producers.before) && core.inputs.count > 0 &&
                    qo_pass_on_ranges(producers.before, core.before);
  qo_excerpt_destroy(producers);
  return has_ranges ? try_excerpt(checker, core) : (trial){{QO_AGREES}, core};
}

static void keep_worse(trial *kept, trial other) {
  if (differs(other.finding) && other.finding.verdict > kept->finding.verdict) {
    trial better = *kept;
    *kept = other;
    other = better;
  }
  qo_excerpt_destroy(other.excerpt);
}

static trial check(qo_rewrite_checker *checker, const qo_folded *folded) {
  qo_excerpt_request request = {folded, checker->library};
  trial alone = try_excerpt(checker, qo_excerpt_create(&checker->journal, request));
  if (alone.finding.verdict == QO_AGREES || QO_IS_NULL(alone.excerpt.before)) return alone;

  trial wider = try_with_producers(checker, &request);
  if (wider.finding.verdict == QO_UNCHECKED) {
    qo_excerpt_destroy(wider.excerpt);
    return alone;
  }
  if (differs(alone.finding) && wider.finding.verdict < alone.finding.verdict)
    keep_worse(&wider, try_within_ranges(checker, request));
  qo_excerpt_destroy(alone.excerpt);
  return wider;
}

static void begin(qo_rewrite_observer *observer, MlirOperation root) {
  qo_rewrite_checker *checker = (qo_rewrite_checker *)observer;
  qo_journal_begin(&checker->journal, root);
  MlirOperation func = qo_is(root, "func.func") ? root : qo_ancestor(root, "func.func");
  checker->function = QO_IS_NULL(func) ? "" : qo_symbol_name(func);
  checker->is_nested = !QO_SAME(root, func) && !QO_SAME(qo_parent(root), func);
}

static bool only_lists(const qo_rewrite_checker *checker) {
  return QO_IS_NULL(checker->library) || checker->observer.is_lossy;
}

static void touch(qo_rewrite_observer *observer, qo_touch how, MlirOperation op) {
  qo_rewrite_checker *checker = (qo_rewrite_checker *)observer;
  if (!only_lists(checker)) qo_journal_touch(&checker->journal, how, op);
}

static void applied(qo_rewrite_observer *observer, qo_rewrite rewrite, const qo_folded *folded) {
  qo_rewrite_checker *checker = (qo_rewrite_checker *)observer;
  checker->compared_count = qo_map_get(&checker->compared_counts, rewrite.pattern);
  if (!checker->compared_count) checker->compared_count = QO_NEW(&checker->arena, int64_t, 1);
  qo_map_set(&checker->arena, &checker->compared_counts, rewrite.pattern, checker->compared_count);
  trial t = only_lists(checker) ? (trial){unchecked("it was not checked on its own")}
                                : check(checker, folded);
  qo_checked_rewrite entry = {rewrite, checker->function, checker->is_nested, t.finding};
  if (t.finding.verdict == QO_DIFFERS && !qo_map_get(&checker->has_excerpt, checker->function)) {
    qo_map_set(&checker->arena, &checker->has_excerpt, checker->function, checker);
    entry.excerpt = qo_parent(t.excerpt.before);
    t.excerpt.before = (MlirOperation){0};
  }
  qo_excerpt_destroy(t.excerpt);
  QO_PUSH(&checker->arena, &checker->ledger, entry);
}

qo_rewrite_checker *qo_rewrite_checker_create(MlirOperation library) {
  qo_rewrite_checker *checker = qo_alloc(1, sizeof *checker);
  checker->observer = (qo_rewrite_observer){begin, touch, applied};
  checker->library = library;
  return checker;
}

qo_rewrite_observer *qo_rewrite_checker_observer(qo_rewrite_checker *checker) {
  return &checker->observer;
}

void qo_rewrite_checker_finish(qo_rewrite_checker *checker, qo_arena *arena, qo_ledger *ledger) {
  for (int64_t i = 0; i < checker->ledger.count; ++i) QO_PUSH(arena, ledger, checker->ledger.at[i]);
  qo_journal_release(&checker->journal);
  qo_arena_clear(&checker->arena);
  free(checker);
}

void qo_ledger_release(qo_ledger *ledger) {
  for (int64_t i = 0; i < ledger->count; ++i)
    if (!QO_IS_NULL(ledger->at[i].excerpt)) mlirOperationDestroy(ledger->at[i].excerpt);
  ledger->count = 0;
}
