// A node runs only if all its inputs are alive, so it lies in the innermost of their scopes. Each
// Switch starts out with a choice of its own, and two become one where their values meet.
#include "dialects/tf_executor/nesting.h"

// Bounds the recursion over scopes.
enum { MAX_DEPTH = 200 };

typedef qo_graph_item item;
typedef qo_graph_place place;

typedef struct {
  qo_arena *arena;
  qo_graph_nesting *nesting;
  qo_map items;  // From nodes. A Merge that ends a choice has that choice.
  qo_map frames; // From interned names to loops.
  QO_LIST(MlirOperation) waiting;
  bool has_whole_loop; // The last Enter of a frame was placed since the waiting nodes were tried.
  qo_error *error;
} search;

static bool is_back_edge(MlirValue value) {
  return qo_is(qo_def(value), "tf_executor.NextIteration.Source");
}

qo_values qo_graph_node_inputs(qo_arena *arena, MlirOperation node) {
  QO_LIST(MlirValue) inputs = {0};
  qo_ops inner = qo_collect(arena, node, NULL);
  for (int64_t i = -1; i < inner.count; ++i) {
    MlirOperation user = i < 0 ? node : inner.at[i];
    for (int64_t k = 0; k < qo_operand_count(user); ++k) {
      MlirValue value = qo_operand(user, k);
      MlirOperation source = qo_def(value);
      if (!QO_IS_NULL(source) && QO_SAME(qo_parent(source), qo_parent(node)) &&
          !is_back_edge(value))
        QO_PUSH(arena, &inputs, value);
    }
  }
  return (qo_values){inputs.at, inputs.count};
}

//===--- Places -------------------------------------------------------------------------------===//

static item *resolve(item *x) {
  item *root = x;
  while (root && root->same_as) root = root->same_as;
  if (x != root) x->same_as = root;
  return root;
}

static place resolved(place p) { return (place){resolve(p.owner), p.index}; }
static place outside(place p) { return resolved(resolve(p.owner)->place); }

static int64_t depth_of(place p) {
  int64_t depth = 0;
  for (; p.owner && depth <= MAX_DEPTH; p = outside(p)) ++depth;
  return depth;
}

static place lifted_to(place p, int64_t depth) {
  for (int64_t steps = depth_of(p) - depth; steps > 0; --steps) p = outside(p);
  return resolved(p);
}

static place place_of(const qo_graph_nesting *nesting, MlirValue value) {
  const place *known = qo_map_get(&nesting->places, value.ptr);
  return known ? resolved(*known) : (place){0};
}

bool qo_graph_is_nested(const qo_graph_nesting *nesting, MlirValue value) {
  return place_of(nesting, value).owner != NULL;
}

int64_t qo_graph_branch_of(const qo_graph_nesting *nesting, MlirValue input) {
  return place_of(nesting, input).index;
}

static void set_place(search *s, MlirValue value, place p) {
  place *kept = QO_NEW(s->arena, place, 1);
  *kept = p;
  qo_map_set(s->arena, &s->nesting->places, value.ptr, kept);
}

// Looks through all that only passes a value on.
static MlirValue origin_of(MlirValue value) {
  for (MlirOperation op; !QO_IS_NULL(op = qo_def(value));) {
    if (qo_is(op, "tf_executor.island"))
      value = qo_operand(qo_last_op(qo_block(op, 0)), mlirOpResultGetResultNumber(value));
    else if (QO_IS_ANY(op, "tf.Identity", "tf_executor.Switch", "tf_executor._SwitchN") ||
             (qo_is(op, "tf_executor.Enter") && qo_attr_bool(op, "is_constant")))
      value = qo_operand(op, 0);
    else
      break;
  }
  return value;
}

static bool is_turn(const item *x) {
  return x && x->kind == QO_GRAPH_CHOICE && x->place.owner && x->place.owner->turn == x;
}

static bool unite_places(place a, place b);

static bool unite(item *a, item *b) {
  a = resolve(a);
  b = resolve(b);
  if (a == b) return true;
  if (!a || !b || a->kind != QO_GRAPH_CHOICE || b->kind != QO_GRAPH_CHOICE || is_turn(a) ||
      is_turn(b) || !qo_is(a->op, qo_name(b->op)) || a->scope_count != b->scope_count ||
      !QO_SAME(origin_of(qo_operand(a->op, 1)), origin_of(qo_operand(b->op, 1))) ||
      !unite_places(a->place, b->place))
    return false;
  b->same_as = a;
  return true;
}

static bool unite_places(place a, place b) { return a.index == b.index && unite(a.owner, b.owner); }

// Makes `*p` the inner of the two places.
static bool narrow(search *s, place *p, place other) {
  int64_t depth = depth_of(*p), other_depth = depth_of(other), common = QO_MIN(depth, other_depth);
  if (QO_MAX(depth, other_depth) > MAX_DEPTH)
    return qo_fail(s->error, "it lies within more than %d branches and loops", MAX_DEPTH);
  if (!unite_places(lifted_to(*p, common), lifted_to(other, common)))
    return qo_fail(s->error, "its inputs come from different branches or loops");
  *p = resolved(other_depth > depth ? other : *p);
  return true;
}

//===--- Placing each node --------------------------------------------------------------------===//

static item *new_item(search *s, qo_graph_item_kind kind, MlirOperation op, place p,
                      int64_t scope_count) {
  item *x = QO_NEW(s->arena, item, 1);
  *x = (item){.kind = kind,
              .op = op,
              .place = p,
              .scope_count = scope_count,
              .scopes = QO_NEW(s->arena, qo_graph_scope, scope_count)};
  return x;
}

static item *loop_around(place p) {
  while (p.owner && p.owner->kind != QO_GRAPH_LOOP) p = outside(p);
  return p.owner;
}

static bool is_in_loop_itself(place p) { return p.owner && p.owner->kind == QO_GRAPH_LOOP; }

static void place_results(search *s, MlirOperation node, place p) {
  for (int64_t i = 0; i < qo_result_count(node); ++i) set_place(s, qo_result(node, i), p);
}

static bool place_switch(search *s, MlirOperation node, place p) {
  int64_t count = qo_result_count(node) - 1;
  item *choice = new_item(s, QO_GRAPH_CHOICE, node, p, count);
  if (qo_is(qo_def(qo_operand(node, 1)), "tf_executor.LoopCond")) {
    if (!p.owner || p.owner->kind != QO_GRAPH_LOOP)
      return qo_fail(s->error, "it turns a loop from outside of its frame");
    if (!p.owner->turn) p.owner->turn = choice;
    choice = p.owner->turn;
    if (!QO_SAME(qo_operand(choice->op, 1), qo_operand(node, 1)))
      return qo_fail(s->error, "its loop has two conditions");
  }
  for (int64_t i = 0; i < count; ++i) set_place(s, qo_result(node, i), (place){choice, i});
  return true;
}

static item *loop_of(search *s, MlirOperation enter) {
  const char *name = qo_intern(qo_context(enter), qo_as_bytes(qo_attr(enter, "frame_name")));
  item *loop = qo_map_get(&s->frames, name);
  if (loop) return loop;
  loop = new_item(s, QO_GRAPH_LOOP, enter, (place){0}, 1);
  qo_map_set(s->arena, &s->frames, name, loop);
  return loop;
}

static bool place_enter(search *s, MlirOperation node, place p) {
  item *loop = loop_of(s, node);
  s->has_whole_loop |= --loop->unplaced_enters == 0;
  place_results(s, node, (place){loop, 0});
  for (place around = p; around.owner; around = outside(around))
    if (around.owner == loop) return qo_fail(s->error, "it enters a frame from within");
  return narrow(s, &loop->place, p);
}

static bool place_exit(search *s, MlirOperation node, place p) {
  if (!is_turn(p.owner) || p.index != QO_AFTER_LOOP)
    return qo_fail(s->error, "it does not follow the false output of a loop's Switch");
  place_results(s, node, outside(outside(p)));
  return true;
}

static bool place_loop_value(search *s, MlirOperation merge, qo_values inputs, place p) {
  if (inputs.count != 2 || is_back_edge(inputs.at[0]) == is_back_edge(inputs.at[1]) ||
      !qo_is(qo_def(inputs.at[is_back_edge(inputs.at[0]) ? 1 : 0]), "tf_executor.Enter") ||
      !is_in_loop_itself(p))
    return qo_fail(s->error, "a loop's Merge needs one Enter and one NextIteration");
  QO_PUSH(s->arena, &p.owner->merges, merge);
  return true;
}

static bool end_choice(search *s, MlirOperation merge, qo_values inputs) {
  item *choice = place_of(s->nesting, inputs.at[0]).owner;
  bool fits = choice && choice->kind == QO_GRAPH_CHOICE && !is_turn(choice) &&
              choice->scope_count == inputs.count;
  bool *is_merged = QO_NEW(s->arena, bool, inputs.count);
  for (int64_t i = 0; fits && i < inputs.count; ++i) {
    place from = place_of(s->nesting, inputs.at[i]);
    fits = unite(choice, from.owner) && !is_merged[from.index];
    if (fits) is_merged[from.index] = true;
  }
  if (!fits) return qo_fail(s->error, "it does not take one input from each branch of a Switch");
  qo_map_set(s->arena, &s->items, merge.ptr, choice);
  place_results(s, merge, resolve(choice)->place);
  return true;
}

static bool place_node(search *s, MlirOperation node) {
  bool is_merge = qo_is(node, "tf_executor.Merge"), has_back_edge = false;
  qo_values inputs =
      is_merge ? qo_data_operands(s->arena, node) : qo_graph_node_inputs(s->arena, node);
  for (int64_t i = 0; i < inputs.count; ++i) has_back_edge |= is_back_edge(inputs.at[i]);
  if (is_merge && !has_back_edge && inputs.count > 1) return end_choice(s, node, inputs);

  place p = {0};
  for (int64_t i = 0; i < inputs.count; ++i) {
    place from = place_of(s->nesting, inputs.at[i]);
    // A trigger fires even if its inputs are dead.
    if (qo_is(node, "tf_executor.ControlTrigger")) from = (place){loop_around(from), 0};
    if (!narrow(s, &p, from)) return false;
  }
  qo_map_set(s->arena, &s->items, node.ptr, new_item(s, QO_GRAPH_NODE, node, p, 0));
  place_results(s, node, p);
  if (QO_IS_ANY(node, "tf_executor.Switch", "tf_executor._SwitchN"))
    return place_switch(s, node, p);
  if (qo_is(node, "tf_executor.Enter")) return place_enter(s, node, p);
  if (qo_is(node, "tf_executor.Exit")) return place_exit(s, node, p);
  return !has_back_edge || place_loop_value(s, node, inputs, p);
}

// Where a loop lies, and so what its Exits give, is known only from all of its Enters.
static bool is_ready(search *s, MlirOperation node) {
  QO_FOR_EACH_OF(input, qo_graph_node_inputs(s->arena, node))
    if (!qo_map_get(&s->items, qo_def(input).ptr)) return false;
  if (!qo_is(node, "tf_executor.Exit")) return true;
  const item *loop = loop_around(place_of(s->nesting, qo_operand(node, 0)));
  return !loop || loop->unplaced_enters == 0;
}

static bool place_or_defer(search *s, MlirOperation node, MlirOperation *out_culprit) {
  *out_culprit = node;
  if (is_ready(s, node)) return place_node(s, node);
  QO_PUSH(s->arena, &s->waiting, node);
  return true;
}

static bool place_all(search *s, qo_ops nodes, MlirOperation *out_culprit) {
  for (int64_t i = 0; i < nodes.count; ++i)
    if (qo_is(nodes.at[i], "tf_executor.Enter")) ++loop_of(s, nodes.at[i])->unplaced_enters;
  for (int64_t i = 0; i < nodes.count; ++i) {
    if (!place_or_defer(s, nodes.at[i], out_culprit)) return false;
    while (s->has_whole_loop) {
      int64_t count = s->waiting.count;
      s->has_whole_loop = false;
      s->waiting.count = 0;
      for (int64_t k = 0; k < count; ++k)
        if (!place_or_defer(s, s->waiting.at[k], out_culprit)) return false;
    }
  }
  if (s->waiting.count == 0) return true;
  *out_culprit = s->waiting.at[0];
  return qo_fail(s->error, "its loop needs one of its own results");
}

//===--- Ordering each scope ------------------------------------------------------------------===//

static item *item_of(search *s, MlirOperation node) {
  return resolve(qo_map_get(&s->items, node.ptr));
}

static void list_item(search *s, item *x) {
  for (; x && x->status == QO_ITEM_NEW; x = resolve(x->place.owner)) {
    place p = resolved(x->place);
    x->status = QO_ITEM_LISTED;
    if (!is_turn(x)) QO_PUSH(s->arena, p.owner ? &p.owner->scopes[p.index] : &s->nesting->top, x);
  }
}

// In the innermost scope around both, what holds `user` waits for what holds `source`.
static void add_wait(search *s, item *user, item *source) {
  int64_t depth = depth_of(user->place), source_depth = depth_of(source->place);
  for (; depth > source_depth; --depth) user = resolve(user->place.owner);
  for (; source_depth > depth; --source_depth) source = resolve(source->place.owner);
  while (resolve(user->place.owner) != resolve(source->place.owner)) {
    user = resolve(user->place.owner);
    source = resolve(source->place.owner);
  }
  if (user != source && user->place.index == source->place.index && !is_turn(source))
    QO_PUSH(s->arena, &user->awaited, source);
}

// Keeps the order of the text where it can. Gives an item that waits for itself, or NULL.
static item *order_scope(search *s, qo_graph_scope *scope) {
  qo_graph_scope listed = *scope, stack = {0};
  *scope = (qo_graph_scope){0};
  for (int64_t i = 0; i < listed.count; ++i) {
    if (listed.at[i]->status == QO_ITEM_LISTED) QO_PUSH(s->arena, &stack, listed.at[i]);
    while (stack.count > 0) {
      item *x = stack.at[stack.count - 1];
      x->status = QO_ITEM_OPEN;
      if (x->seen_awaited == x->awaited.count) {
        x->status = QO_ITEM_ORDERED;
        QO_PUSH(s->arena, scope, x);
        --stack.count;
        continue;
      }
      item *next = x->awaited.at[x->seen_awaited++];
      if (next->status == QO_ITEM_OPEN) return next;
      if (next->status == QO_ITEM_LISTED) QO_PUSH(s->arena, &stack, next);
    }
  }
  return NULL;
}

static bool order_all(search *s, qo_graph_scope *scopes, int64_t count,
                      MlirOperation *out_culprit) {
  for (qo_graph_scope *scope = scopes; scope < scopes + count; ++scope) {
    const item *cycle = order_scope(s, scope);
    if (cycle) {
      *out_culprit = cycle->op;
      return qo_fail(s->error, "its branch or loop needs one of its own results");
    }
    for (int64_t i = 0; i < scope->count; ++i) {
      item *x = scope->at[i];
      *out_culprit = x->op;
      if (x->kind == QO_GRAPH_LOOP && !x->turn)
        return qo_fail(s->error, "no Switch on a LoopCond ends its loop");
      if (!order_all(s, x->scopes, x->scope_count, out_culprit) ||
          (x->turn && !order_all(s, x->turn->scopes, x->turn->scope_count, out_culprit)))
        return false;
    }
  }
  return true;
}

bool qo_graph_find_nesting(qo_arena *arena, MlirOperation graph, qo_graph_nesting *out_nesting,
                           MlirOperation *out_culprit, qo_error *error) {
  search s = {.arena = arena, .nesting = out_nesting, .error = error};
  *out_nesting = (qo_graph_nesting){0};
  QO_LIST(MlirOperation) nodes = {0};
  QO_FOR_EACH_OP(node, qo_block(graph, 0)) {
    *out_culprit = node;
    if (is_back_edge(qo_result(node, 0)) &&
        !qo_has_only_users(qo_result(node, 0), "tf_executor.Merge"))
      return qo_fail(error, "only a Merge can take its value");
    if (!QO_IS_ANY(node, "tf_executor.fetch", "tf_executor.NextIteration.Source"))
      QO_PUSH(arena, &nodes, node);
  }
  if (!place_all(&s, (qo_ops){nodes.at, nodes.count}, out_culprit)) return false;
  for (int64_t i = 0; i < nodes.count; ++i) {
    item *x = item_of(&s, nodes.at[i]);
    *out_culprit = nodes.at[i];
    if (!narrow(&s, &x->place, x->place)) return false; // A late Enter can have moved it deeper.
    list_item(&s, x);
    if (x->kind == QO_GRAPH_CHOICE) QO_PUSH(arena, &x->merges, nodes.at[i]);
    QO_FOR_EACH_OF(input, qo_graph_node_inputs(arena, nodes.at[i]))
      add_wait(&s, x, item_of(&s, qo_def(input)));
  }
  return order_all(&s, &out_nesting->top, 1, out_culprit);
}
