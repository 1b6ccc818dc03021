#include "lib/debug/numerics/journal.h"

void qo_journal_begin(qo_journal *journal, MlirOperation root) {
  if (journal->is_open) {
    mlirBlockDestroy(journal->past);
    qo_arena_clear(&journal->arena);
  }
  qo_journal fresh = {.lasting = journal->lasting, .root = root};
  fresh.looked_at = journal->looked_at;
  fresh.looked_at.count = 0;
  *journal = fresh;
}

void qo_journal_release(qo_journal *journal) {
  qo_journal_begin(journal, (MlirOperation){0});
  qo_arena_clear(&journal->lasting);
}

//===--- Ghosts -------------------------------------------------------------------------------===//

static MlirOperation owner_of(MlirValue value) {
  return mlirValueIsAOpResult(value)
             ? mlirOpResultGetOwner(value)
             : mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
}

static bool is_within(MlirOperation op, MlirOperation ancestor) {
  while (!QO_IS_NULL(op) && !QO_SAME(op, ancestor)) op = qo_parent(op);
  return !QO_IS_NULL(op);
}

typedef struct {
  MlirOperation copy;
  MlirValue (*replace)(void *user, MlirValue value);
  void *user;
} replacement;

static MlirWalkResult replace_operands(MlirOperation op, void *data) {
  const replacement *r = data;
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!is_within(owner_of(qo_operand(op, i)), r->copy))
      mlirOperationSetOperand(op, i, r->replace(r->user, qo_operand(op, i)));
  return MlirWalkResultAdvance;
}

void qo_replace_captures(MlirOperation copy, MlirValue (*replace)(void *user, MlirValue value),
                         void *user) {
  mlirOperationWalk(copy, replace_operands, &(replacement){copy, replace, user}, MlirWalkPreOrder);
}

static MlirValue stand_in(void *data, MlirValue live) {
  qo_journal *j = data;
  MlirValue known = {qo_map_get(&j->past_of, live.ptr)};
  if (!QO_IS_NULL(known)) return known;
  MlirValue argument = mlirBlockAddArgument(j->past, qo_type(live), mlirValueGetLocation(live));
  qo_map_set(&j->arena, &j->past_of, live.ptr, (void *)argument.ptr);
  qo_map_set(&j->arena, &j->live_of, argument.ptr, (void *)live.ptr);
  return argument;
}

MlirValue qo_journal_past(const qo_journal *journal, MlirValue value) {
  MlirValue past = {qo_map_get(&journal->past_of, value.ptr)};
  if (QO_IS_NULL(past)) past = value;
  MlirValue live = {qo_map_get(&journal->live_of, past.ptr)};
  return QO_IS_NULL(live) ? past : live;
}

static void make_ghost(qo_journal *j, qo_journal_entry *entry) {
  if (!QO_IS_NULL(entry->ghost)) return;
  j->is_spoilt |= mlirOperationGetNumSuccessors(entry->op) > 0;
  if (j->is_spoilt) return;
  entry->ghost = mlirOperationClone(entry->op);
  qo_replace_captures(entry->ghost, stand_in, j);
  mlirBlockAppendOwnedOperation(j->past, entry->ghost);
  for (int64_t i = 0; i < qo_result_count(entry->op); ++i) {
    MlirValue live = qo_result(entry->op, i), past = qo_result(entry->ghost, i);
    MlirValue argument = {qo_map_get(&j->past_of, live.ptr)};
    if (!QO_IS_NULL(argument)) mlirValueReplaceAllUsesOfWith(argument, past);
    qo_map_set(&j->arena, &j->past_of, live.ptr, (void *)past.ptr);
  }
}

//===--- Entries ------------------------------------------------------------------------------===//

static qo_journal_entry *enter(qo_journal *j, MlirOperation op, qo_op_part part) {
  qo_journal_entry *entry = qo_map_get(&j->entry_of, op.ptr);
  if (!entry) {
    entry = QO_NEW(&j->arena, qo_journal_entry, 1);
    entry->op = op;
    qo_map_set(&j->arena, &j->entry_of, op.ptr, entry);
    QO_PUSH(&j->arena, &j->entries, entry);
  }
  entry->part = QO_MAX(entry->part, part);
  return entry;
}

// Its ghost keeps the old contents of its regions. What is in them now may be moved anywhere, and
// so counts as new.
static void preserve(qo_journal *j, qo_journal_entry *entry) {
  if (!QO_IS_NULL(entry->ghost) || entry->part == QO_OP_NEW) return;
  make_ghost(j, entry);
  if (entry->part == QO_OP_REWIRED) return;
  qo_ops nested = qo_collect(&j->arena, entry->op, NULL);
  for (int64_t i = 0; i < nested.count; ++i) {
    const qo_journal_entry *earlier = qo_map_get(&j->entry_of, nested.at[i].ptr);
    j->is_spoilt |= earlier && !QO_IS_NULL(earlier->ghost);
    enter(j, nested.at[i], QO_OP_NEW);
  }
}

// Most attempts decline, and cost no more than the list of what they looked at.
static void open_journal(qo_journal *j) {
  if (j->is_open) return;
  j->is_open = true;
  j->past = mlirBlockCreate(0, NULL, NULL);
  j->func = qo_ancestor(j->root, "func.func");
  j->is_spoilt |= QO_IS_NULL(j->func);
  if (j->is_spoilt) return;
  for (int64_t i = 0; i < j->looked_at.count; ++i) enter(j, j->looked_at.at[i], QO_OP_MATCHED);
  // Its regions may be taken over in ways that go unnoticed.
  preserve(j, enter(j, j->root, QO_OP_CHANGED));
}

// A change within an op that is new or preserved is a change of that op.
static qo_journal_entry *enclosing_entry(const qo_journal *j, MlirOperation op) {
  for (op = qo_parent(op); !QO_IS_NULL(op); op = qo_parent(op)) {
    qo_journal_entry *entry = qo_map_get(&j->entry_of, op.ptr);
    if (entry && (entry->part == QO_OP_NEW || !QO_IS_NULL(entry->ghost))) return entry;
  }
  return NULL;
}

static void note_edit(qo_journal *j, MlirOperation op, qo_op_part part) {
  j->has_edits = true;
  qo_journal_entry *entry = qo_map_get(&j->entry_of, op.ptr), *outer = enclosing_entry(j, op);
  if (outer) outer->part = QO_MAX(outer->part, QO_OP_CHANGED);
  if (outer || (entry && entry->part == QO_OP_NEW)) return;
  j->is_spoilt |=
      !is_within(qo_parent(op), j->func) || (!QO_SAME(op, j->root) && is_within(j->root, op));
  if (!j->is_spoilt) preserve(j, enter(j, op, part));
}

// Its address may come back as another op's.
static void forget(qo_journal *j, MlirOperation op) {
  qo_journal_entry *entry = qo_map_get(&j->entry_of, op.ptr);
  if (entry) entry->op = (MlirOperation){0};
  qo_map_set(&j->arena, &j->entry_of, op.ptr, NULL);
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    qo_map_set(&j->arena, &j->past_of, qo_result(op, i).ptr, NULL);
  if (QO_SAME(op, j->root)) j->root = (MlirOperation){0};
}

static void note_erasure(qo_journal *j, MlirOperation op) {
  note_edit(j, op, QO_OP_CHANGED);
  qo_ops nested = qo_collect(&j->arena, op, NULL);
  for (int64_t i = 0; i < nested.count; ++i) forget(j, nested.at[i]);
  forget(j, op);
}

// MLIR's own calls can erase an op without a warning, after they have rewired its users unseen.
static void check_erasure(qo_journal *j, MlirOperation op) {
  j->is_spoilt |= qo_map_get(&j->entry_of, op.ptr) != NULL;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    j->is_spoilt |= qo_map_get(&j->past_of, qo_result(op, i).ptr) != NULL;
}

void qo_journal_touch(qo_journal *journal, qo_touch touch, MlirOperation op) {
  if (touch == QO_LOOKED_AT && !journal->is_open) {
    QO_PUSH(&journal->lasting, &journal->looked_at, op);
    return;
  }
  open_journal(journal);
  if (journal->is_spoilt) return;
  switch (touch) {
  case QO_LOOKED_AT:
    if (!journal->has_edits) enter(journal, op, QO_OP_MATCHED);
    break;
  case QO_CREATED: enter(journal, op, QO_OP_NEW); break;
  case QO_WILL_CHANGE: note_edit(journal, op, QO_OP_CHANGED); break;
  case QO_WILL_REWIRE: note_edit(journal, op, QO_OP_REWIRED); break;
  case QO_WILL_ERASE: note_erasure(journal, op); break;
  case QO_IS_ERASED: check_erasure(journal, op); break;
  case QO_LOST_TRACK: journal->is_spoilt = true; break;
  }
}
