// Finds the quantized types that follow from those a function has (quantizer.h). It only takes
// notes until all is decided, and then builds the pairs.
#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/quantizer.h"
#include "passes/quantize/weight_matrix.h"

#include <math.h>

// An operand that needs another type than the value's other uses.
typedef struct {
  MlirOperation op;
  int64_t index;
  MlirType type;
} request;

typedef struct {
  qo_builder *b;
  const qo_quantizer *quantizer;
  qo_map types;   // From values to the element types that were found for them.
  qo_map settled; // The same-scale ops that have their type.
  qo_map awaited; // From the others to the first operand that may still lack one.
  QO_LIST(MlirOperation) worklist;
  QO_LIST(request) requests;
} propagation;

bool qo_can_share_scale(MlirOperation op) {
  qo_description is = qo_describe(op);
  return !is.needs_floats && (qo_role_is_same_scale(is.role) || is.role == QO_ROLE_LOOKUP);
}

qo_op_facts qo_facts_of(qo_builder *b, const qo_quantizer *quantizer, MlirOperation op) {
  qo_op_facts facts = {.input = QO_NO_OPERAND,
                       .factor = QO_NO_OPERAND,
                       .weights = QO_NO_OPERAND,
                       .weights_axis = QO_NO_AXIS,
                       .bias = QO_NO_OPERAND,
                       .bias_axis = QO_NO_AXIS};
  if (qo_is_call_of_kind(op, quantizer->calls)) {
    qo_layer layer = qo_layer_of(b, op);
    facts.input = layer.input;
    facts.factor = facts.weights = layer.weights;
    facts.bias = layer.bias;
    quantizer->treat_layer(b, &layer, &facts);
    bool is_static = facts.treatment == QO_QUANTIZE_ALL || facts.treatment == QO_QUANTIZE_OPERANDS;
    if (is_static && qo_has_attr(op, QO_FLOAT_RESULT_ATTR)) facts.treatment = QO_QUANTIZE_FACTORS;
  } else if (qo_can_share_scale(op) && qo_in_dialect(op, quantizer->dialect)) {
    facts.treatment = QO_SHARE_SCALE;
    facts.role = qo_role_of(op);
  }
  return facts;
}

static qo_op_facts facts_of(propagation *p, MlirOperation op) {
  return qo_facts_of(p->b, p->quantizer, op);
}

//===--- What is known of a value -------------------------------------------------------------===//

typedef struct {
  MlirType type;
  enum { UNKNOWN, FOUND, GIVEN } certainty; // A cast in the IR gives a type.
} knowledge;

static knowledge known_of(const propagation *p, MlirValue value) {
  MlirValue stored = qo_operand(qo_match(value, QO_DCAST), 0);
  if (QO_IS_NULL(stored) && qo_is(qo_only_user(value), QO_QCAST))
    stored = qo_result(qo_only_user(value), 0);
  if (!QO_IS_NULL(stored) && qo_is_quantized(qo_type(stored)))
    return (knowledge){qo_element_type(qo_type(stored)), GIVEN};
  MlirType found = {qo_map_get(&p->types, value.ptr)};
  return (knowledge){found, QO_IS_NULL(found) ? UNKNOWN : FOUND};
}

static void note_type(propagation *p, MlirValue value, MlirType type) {
  qo_map_set(p->b->arena, &p->types, value.ptr, (void *)type.ptr);
}

static void request_type(propagation *p, MlirOperation op, int64_t index, MlirType type) {
  if (!QO_SAME(known_of(p, qo_operand(op, index)).type, type))
    QO_PUSH(p->b->arena, &p->requests, (request){op, index, type});
}

//===--- Constants ----------------------------------------------------------------------------===//

int64_t qo_shared_weights_axis(qo_builder *b, const qo_quantizer *quantizer, MlirValue constant) {
  int64_t axis = QO_NO_AXIS, layers = 0;
  QO_FOR_EACH_USE(use, constant) {
    qo_op_facts facts = qo_facts_of(b, quantizer, mlirOpOperandGetOwner(use));
    if (!qo_is_layer_treatment(facts.treatment) ||
        mlirOpOperandGetOperandNumber(use) != facts.weights)
      continue;
    if (layers++ > 0 && facts.weights_axis != axis) return QO_NO_AXIS;
    axis = facts.weights_axis;
  }
  return axis;
}

static void note_weights_type(propagation *p, MlirValue constant, MlirOperation user,
                              qo_op_facts facts) {
  MlirType first = known_of(p, constant).type;
  if (!QO_IS_NULL(first) && qo_quantization_of(p->b->arena, first).axis == facts.weights_axis)
    return;
  MlirType type = qo_planned_weights_type(p->b, user, constant, facts.weights_axis);
  if (QO_IS_NULL(first))
    note_type(p, constant, type);
  else if (!QO_IS_NULL(type))
    request_type(p, user, facts.weights, type);
}

// A use that takes its type from other values gets a copy of a shared constant. The remaining uses
// share a type that suits the contents.
static void prepare_constant(propagation *p, MlirValue constant, bool types_constants) {
  qo_builder *b = p->b;
  QO_LIST(request) uses = {0};
  QO_FOR_EACH_USE(use, constant) {
    QO_PUSH(
        b->arena, &uses,
        (request){.op = mlirOpOperandGetOwner(use), .index = mlirOpOperandGetOperandNumber(use)});
  }
  bool needs_type = false;
  int64_t shared_axis = qo_shared_weights_axis(b, p->quantizer, constant);
  for (int64_t i = 0; i < uses.count; ++i) {
    MlirOperation user = uses.at[i].op;
    qo_op_facts facts = facts_of(p, user);
    if (uses.at[i].index != facts.bias && facts.treatment != QO_SHARE_SCALE &&
        !qo_is(user, QO_QCAST)) {
      needs_type = types_constants;
      if (qo_is_layer_treatment(facts.treatment)) facts.weights_axis = shared_axis;
      if (needs_type && uses.at[i].index == facts.weights)
        note_weights_type(p, constant, user, facts);
    } else if (uses.count > 1) {
      qo_insert_before(b, qo_def(constant));
      qo_set_operand(b, user, uses.at[i].index, qo_result(qo_clone(b, qo_def(constant), NULL), 0));
    }
  }
  if (needs_type && known_of(p, constant).certainty == UNKNOWN)
    note_type(p, constant, qo_type_for_constant(b, constant));
}

//===--- Same-scale ops -----------------------------------------------------------------------===//

static knowledge most_certain(const propagation *p, qo_values values) {
  knowledge best = {0};
  for (int64_t i = 0; i < values.count; ++i) {
    knowledge known = known_of(p, values.at[i]);
    if (qo_is_float(qo_type(values.at[i])) && known.certainty > best.certainty) best = known;
  }
  return best;
}

// The type of an operand that holds the values of all operands. Null if there is none, or if that
// cannot be told yet: a mask of -1e9 must not be clipped to the range of the scores that it hides.
static MlirType covering_type(propagation *p, qo_values operands, qo_role role) {
  qo_arena *arena = p->b->arena;
  MlirType widest = {0};
  qo_range needed = {0};
  for (int64_t i = 0; i < operands.count; ++i) {
    if (!qo_is_float(qo_type(operands.at[i]))) continue;
    MlirType type = known_of(p, operands.at[i]).type;
    qo_range range;
    if (!QO_IS_NULL(type)) {
      range = qo_range_of_type(arena, type);
      if (QO_IS_NULL(widest) || !qo_range_covers(qo_range_of_type(arena, widest), range))
        widest = type;
    } else if (role == QO_ROLE_MAXIMUM && qo_is_constant_op(qo_def(operands.at[i]))) {
      continue;
    } else if (!qo_range_of_constant(p->b, operands.at[i], &range)) {
      return (MlirType){0};
    }
    needed = (qo_range){fmin(needed.min, range.min), fmax(needed.max, range.max)};
  }
  bool covers = !QO_IS_NULL(widest) && qo_range_covers(qo_range_of_type(arena, widest), needed);
  return covers ? widest : (MlirType){0};
}

// A given type outranks one that was found. Of two alike, an op with one operand takes the
// operand's, and any other op its result's.
static MlirType shared_type(propagation *p, MlirOperation op, qo_role role) {
  qo_values operands = qo_operands(p->b->arena, op);
  knowledge operand = most_certain(p, operands);
  knowledge result = most_certain(p, qo_results(p->b->arena, op));
  bool prefers_result = role != QO_ROLE_AVERAGE && result.certainty != UNKNOWN &&
                        (operands.count == 1 ? result.certainty > operand.certainty
                                             : result.certainty >= operand.certainty);
  MlirType type = prefers_result ? result.type : covering_type(p, operands, role);
  if (QO_IS_NULL(type) && role != QO_ROLE_AVERAGE) type = result.type;
  return QO_IS_NULL(type) || (!qo_is_per_tensor(type) && role != QO_ROLE_COPY) ? (MlirType){0}
                                                                               : type;
}

// The result of a float op gets no pair, since only a range of its own makes that worthwhile.
static bool may_get_pair(propagation *p, MlirValue value) {
  MlirOperation op = qo_def(value);
  return QO_IS_NULL(op) || qo_is_constant_op(op) || facts_of(p, op).treatment != QO_LEAVE_IN_FLOAT;
}

static void spread_to_operand(propagation *p, MlirOperation op, int64_t index, MlirType type) {
  MlirValue operand = qo_operand(op, index);
  bool is_unknown = known_of(p, operand).certainty == UNKNOWN;
  if (!qo_is_float(qo_type(operand)) || (is_unknown && !may_get_pair(p, operand))) return;
  if (!is_unknown || !qo_has_one_use(operand)) {
    request_type(p, op, index, type);
    return;
  }
  note_type(p, operand, type);
  if (!QO_IS_NULL(qo_def(operand))) QO_PUSH(p->b->arena, &p->worklist, qo_def(operand));
}

// A result that has another type keeps it. The op then stays in float, and so requantizes.
static void spread_to_result(propagation *p, MlirValue result, MlirType type) {
  if (!qo_is_float(qo_type(result)) || known_of(p, result).certainty != UNKNOWN) return;
  note_type(p, result, type);
  QO_FOR_EACH_USE(use, result) {
    QO_PUSH(p->b->arena, &p->worklist, mlirOpOperandGetOwner(use));
  }
}

// Whether no type can follow yet. A join hears of each operand that gets a type, so this goes on
// from the operand at which it last stopped.
static bool is_waiting(propagation *p, MlirOperation op) {
  if (most_certain(p, qo_results(p->b->arena, op)).certainty != UNKNOWN) return false;
  int64_t *next = qo_map_get(&p->awaited, op.ptr);
  if (!next) qo_map_set(p->b->arena, &p->awaited, op.ptr, next = QO_NEW(p->b->arena, int64_t, 1));
  for (; *next < qo_operand_count(op); ++*next) {
    MlirValue x = qo_operand(op, *next);
    if (qo_is_float(qo_type(x)) && !qo_is_constant_op(qo_def(x)) &&
        known_of(p, x).certainty == UNKNOWN)
      return true;
  }
  return false;
}

static void settle(propagation *p, MlirOperation op) {
  if (!qo_can_share_scale(op) || qo_map_get(&p->settled, op.ptr)) return;
  qo_op_facts facts = facts_of(p, op);
  if (facts.treatment != QO_SHARE_SCALE || is_waiting(p, op)) return;
  MlirType type = shared_type(p, op, facts.role);
  if (QO_IS_NULL(type)) return;
  qo_map_set(p->b->arena, &p->settled, op.ptr, op.ptr);
  for (int64_t i = 0; i < qo_operand_count(op); ++i) spread_to_operand(p, op, i, type);
  for (int64_t i = 0; i < qo_result_count(op); ++i) spread_to_result(p, qo_result(op, i), type);
}

//===--- Biases -------------------------------------------------------------------------------===//

// Whether integers of the two types can be added as they are. Scales in a file may be rounded.
static bool is_nearly(qo_arena *arena, MlirType type, MlirType accumulator) {
  if (QO_IS_NULL(type) || qo_bit_width(type) != 32) return false;
  qo_quantization a = qo_quantization_of(arena, type), b = qo_quantization_of(arena, accumulator);
  for (int64_t i = 0; i < a.count && a.count == b.count; ++i)
    if (a.zero_points[i] != 0 || fabs(a.scales[i] / b.scales[i] - 1) > 1e-4) return false;
  return a.count == b.count;
}

static void request_bias_type(propagation *p, MlirOperation op, qo_op_facts facts) {
  qo_builder *b = p->b;
  MlirValue bias = qo_operand(op, facts.bias);
  MlirType input = known_of(p, qo_operand(op, facts.input)).type;
  MlirType weights = known_of(p, qo_operand(op, facts.factor)).type;
  if (QO_IS_NULL(input) || QO_IS_NULL(weights) ||
      !QO_SAME(qo_element_type(qo_type(bias)), qo_expressed_type(input)))
    return;
  int64_t axis = facts.bias_axis >= 0 ? facts.bias_axis : QO_MAX(qo_rank(qo_type(bias)) - 1, 0);
  MlirType accumulator = qo_accumulator_type(b->arena, input, weights, axis);
  if (QO_IS_NULL(accumulator) || is_nearly(b->arena, known_of(p, bias).type, accumulator)) return;

  MlirType enlarged = qo_weights_type_for_bias(b, input, weights, qo_skip_pair(bias), axis);
  if (!QO_SAME(enlarged, weights)) {
    qo_explain(b, op, "the bias would overflow 32 bits, so the scale of the weights is enlarged");
    request_type(p, op, facts.factor, enlarged);
    accumulator = qo_accumulator_type(b->arena, input, enlarged, axis);
  }
  if (!QO_IS_NULL(accumulator)) request_type(p, op, facts.bias, accumulator);
}

// Biases come last, when the operands that their scales follow from have their final pairs.
static void request_bias_types(propagation *p, qo_ops ops) {
  for (int64_t i = 0; i < ops.count; ++i) {
    qo_op_facts facts = facts_of(p, ops.at[i]);
    if (facts.treatment == QO_QUANTIZE_ALL && facts.bias >= 0)
      request_bias_type(p, ops.at[i], facts);
  }
}

//===--- Building the pairs -------------------------------------------------------------------===//

static void build_found_pairs(propagation *p, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i) {
    MlirValue x = values.at[i];
    MlirType type = {qo_map_get(&p->types, x.ptr)};
    if (QO_IS_NULL(type)) continue;
    qo_insert_after_value(p->b, x);
    p->b->loc = mlirValueGetLocation(x);
    MlirValue pair = qo_build_pair(p->b, x, type, true);
    qo_replace_uses_except(p->b, x, pair, qo_def(qo_operand(qo_def(pair), 0)));
  }
}

static void build_requested_pairs(propagation *p) {
  for (int64_t i = 0; i < p->requests.count; ++i) {
    request r = p->requests.at[i];
    MlirValue x = qo_operand(r.op, r.index);
    qo_set_operand(p->b, r.op, r.index, qo_find_or_build_pair(p->b, x, r.type, true));
  }
  p->requests.count = 0;
}

void qo_propagate_types(qo_builder *b, MlirOperation func, const qo_quantizer *quantizer,
                        bool types_constants) {
  propagation p = {.b = b, .quantizer = quantizer};
  qo_ops ops = qo_collect(b->arena, func, NULL);
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_is_constant_op(ops.at[i]) && qo_is_float(qo_result_type(ops.at[i], 0)) &&
        qo_is_tensor(qo_result_type(ops.at[i], 0)))
      prepare_constant(&p, qo_result(ops.at[i], 0), types_constants);

  ops = qo_collect(b->arena, func, NULL);
  for (int64_t i = 0; i < ops.count; ++i) QO_PUSH(b->arena, &p.worklist, ops.at[i]);
  while (p.worklist.count > 0) settle(&p, p.worklist.at[--p.worklist.count]);

  build_found_pairs(&p, qo_arguments(b->arena, qo_block(func, 0)));
  for (int64_t i = 0; i < ops.count; ++i) {
    for (int64_t region = 0; region < mlirOperationGetNumRegions(ops.at[i]); ++region)
      build_found_pairs(&p, qo_arguments(b->arena, qo_block(ops.at[i], region)));
    build_found_pairs(&p, qo_results(b->arena, ops.at[i]));
  }
  build_requested_pairs(&p);
  request_bias_types(&p, ops);
  build_requested_pairs(&p);
}
