#include "lib/debug/numerics/edges.h"

#include "lib/debug/numerics/check.h"

#include <math.h>
#include <string.h>

enum { MAX_NUMBERS = 48, ELEMENTS_PER_CONSTANT = 4, MAX_INDEX_BOUND = 10 };
// Beyond this, a constant is a mask or stands for infinity.
#define LARGEST_BOUND 0x1p40

typedef struct {
  qo_arena *arena;
  qo_edges *edges;
  qo_map is_seen;
} collector;

static void add(collector *c, qo_numbers *numbers, double number) {
  if (!(fabs(number) <= LARGEST_BOUND) || numbers->count == MAX_NUMBERS) return;
  for (int64_t i = 0; i < numbers->count; ++i)
    if (numbers->at[i] == number) return;
  QO_PUSH(c->arena, numbers, number);
}

static void add_levels(collector *c, qo_quantization q, int64_t channel) {
  double scale = q.scales[channel], zero = (double)q.zero_points[channel];
  double low = (double)q.storage_min - zero, high = (double)q.storage_max - zero;
  add(c, &c->edges->bounds, low * scale);
  add(c, &c->edges->bounds, high * scale);
  const double ties[] = {-1.5, -0.5, 0.5, 1.5, 2.5, low - 0.5, low + 0.5, high - 0.5, high + 0.5};
  for (int64_t i = 0; i < QO_COUNT(ties); ++i) add(c, &c->edges->ties, ties[i] * scale);
}

static void add_type(collector *c, MlirType type) {
  if (qo_map_get(&c->is_seen, type.ptr)) return;
  qo_map_set(c->arena, &c->is_seen, type.ptr, c);
  qo_dims shape = qo_shape(type);
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (shape.at[axis] > 0) add(c, &c->edges->sizes, (double)shape.at[axis]);
  qo_quantization q = qo_quantization_of(c->arena, type);
  if (q.count > 0) add_levels(c, q, 0);
  if (q.count > 1) add_levels(c, q, q.count - 1);
}

// Weights are no edges, and their vectors and matrices are told from bounds by their size alone.
static void add_constant(collector *c, MlirAttribute value) {
  int64_t count = qo_list_size(value);
  if (count > 0 && mlirDenseElementsAttrIsSplat(value)) count = 1;
  if (count > (int64_t)ELEMENTS_PER_CONSTANT * ELEMENTS_PER_CONSTANT) return;
  for (int64_t i = 0; i < QO_MIN(count, ELEMENTS_PER_CONSTANT); ++i)
    add(c, &c->edges->bounds, qo_float_at(value, i));
}

static MlirWalkResult add_op(MlirOperation op, void *data) {
  collector *c = data;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) add_type(c, qo_operand_type(op, i));
  for (int64_t i = 0; i < qo_result_count(op); ++i) add_type(c, qo_result_type(op, i));
  MlirAttribute constant = qo_constant(qo_result(op, 0));
  if (!QO_IS_NULL(constant)) add_constant(c, constant);
  qo_attrs attrs = qo_op_attrs(c->arena, op);
  for (int64_t i = 0; i < attrs.count; ++i)
    if (mlirAttributeIsAFloat(attrs.at[i].value))
      add(c, &c->edges->bounds, qo_as_float(attrs.at[i].value));
  return MlirWalkResultAdvance;
}

void qo_edges_add(qo_arena *arena, qo_edges *edges, MlirOperation root) {
  mlirOperationWalk(root, add_op, &(collector){arena, edges}, MlirWalkPreOrder);
}

//===--- Indices ------------------------------------------------------------------------------===//

// Parts of the names that rows give to such operands.
static const char *const size_words[] = {"shape", "size",  "dimensions", "multiples", "stride",
                                         "depth", "count", "dilation",   "delta",     NULL};
static const char *const position_words[] = {
    "ind",  "idx", "ids",   "begin", "end",    "start", "stop",  "limit",     "dim", "axis",
    "perm", "pad", "crops", "num",   "length", "shift", "label", "partition", NULL};

// Empty if the row does not say.
static const char *operand_name(MlirOperation op, int64_t index) {
  const qo_op_def *row = qo_row(op);
  for (const qo_value_def *def = row ? row->operands : NULL; def && def->name; ++def) {
    qo_span group = qo_operand_group(op, def->name);
    if (index >= group.first && index < group.first + group.count) return def->name;
  }
  return "";
}

static bool has_word(const char *name, const char *const *words) {
  while (*words && !strstr(name, *words)) ++words;
  return *words;
}

static bool is_in_loop(MlirOperation op) {
  for (; !QO_IS_NULL(op); op = qo_parent(op))
    if (strcasestr(qo_name(op), "while") || qo_str_ends_with(qo_name(op), ".for")) return true;
  return false;
}

// The shortest axis of what is indexed, but for those that leave no choice.
static int64_t bound_at(MlirOperation op) {
  int64_t bound = MAX_INDEX_BOUND;
  qo_dims shape = qo_shape(qo_operand_type(op, 0));
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    int64_t size = shape.at[axis] == QO_DYNAMIC ? 2 : shape.at[axis];
    if (size > 1) bound = QO_MIN(bound, size);
  }
  return bound;
}

typedef struct {
  qo_arena arena;
  QO_LIST(MlirValue) values;
  qo_map is_listed;
} flow;

static bool holds_integers(MlirType type) {
  return qo_is_integer(type) || mlirTypeIsAIndex(qo_element_type(type));
}

static bool gives_index(MlirOperation op) {
  return qo_is(op, "arith.index_cast") && mlirTypeIsAIndex(qo_element_type(qo_result_type(op, 0)));
}

static void flow_into(flow *f, MlirValue value) {
  if (QO_IS_NULL(value) || !holds_integers(qo_type(value)) || qo_is_bool(qo_type(value)) ||
      qo_map_get(&f->is_listed, value.ptr))
    return;
  qo_map_set(&f->arena, &f->is_listed, value.ptr, f);
  QO_PUSH(&f->arena, &f->values, value);
}

static void flow_through(flow *f, MlirOperation op, int64_t operand) {
  for (int64_t i = 0; i < qo_result_count(op); ++i) flow_into(f, qo_result(op, i));
  for (const char *const *name = qo_symbol_references(&f->arena, op); *name; ++name) {
    MlirOperation callee = qo_find_function(qo_ancestor(op, "builtin.module"), *name);
    flow_into(f, qo_argument(qo_block(callee, 0), operand));
  }
}

qo_index_range qo_index_range_of(MlirValue argument) {
  flow f = {0};
  flow_into(&f, argument);
  bool is_size = mlirTypeIsAIndex(qo_element_type(qo_type(argument)));
  int64_t end = is_size ? MAX_INDEX_BOUND : INT64_MAX;
  for (int64_t i = 0; i < f.values.count; ++i)
    QO_FOR_EACH_USE(use, f.values.at[i]) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      int64_t operand = mlirOpOperandGetOperandNumber(use);
      const char *name = operand_name(user, operand);
      is_size |= has_word(name, size_words);
      if (has_word(name, position_words) && !has_word(name, size_words))
        end = QO_MIN(end, bound_at(user));
      else if (has_word(name, size_words) || qo_str_eq(name, "k") || gives_index(user) ||
               (qo_element_count(qo_operand_type(user, operand)) == 1 && is_in_loop(user)))
        end = QO_MIN(end, MAX_INDEX_BOUND);
      else
        flow_through(&f, user, operand);
    }
  qo_arena_clear(&f.arena);
  return end == INT64_MAX ? (qo_index_range){0} : (qo_index_range){is_size ? 1 : 0, end};
}
