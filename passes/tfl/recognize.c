// Finds the activations that frameworks spell out in elementwise ops. Each has many spellings, so
// the ops are run on a grid of numbers, and their results are compared with the activation's.
#include "passes/spelling/arithmetic.h"
#include "passes/tfl/optimize.h"

#include <math.h>

enum { MAX_OPS = 96, MAX_OPERANDS = 3, MAX_CONSTANT_SIZE = 8192 };
// The grid is even where activations bend, and geometric from 2^-20 to 2^20.
enum { EVEN_POINTS = 128, OCTAVES = 20, POINTS = EVEN_POINTS + 2 * (2 * OCTAVES + 1) };
#define TOLERANCE 2e-6

static double point_at(int64_t i) {
  if (i < EVEN_POINTS) return (float)(-8 + 16 * ((double)i + 0.3) / (double)EVEN_POINTS);
  i -= EVEN_POINTS;
  return ldexp(i % 2 ? -1 : 1, (int)(i / 2) - OCTAVES);
}
enum { AT_ONE = EVEN_POINTS + 2 * OCTAVES, AT_MINUS_ONE };

static double relu(double x) { return fmax(x, 0); }
static double relu6(double x) { return fmin(relu(x), 6); }
static double relu_0_to_1(double x) { return fmin(relu(x), 1); }
static double relu_n1_to_1(double x) { return fmin(fmax(x, -1), 1); }
static double logistic(double x) { return 1 / (1 + exp(-x)); }
static double hard_swish(double x) { return x * relu6(x + 3) / 6; }
static double elu(double x) { return x > 0 ? x : expm1(x); }
static double gelu(double x) { return x * erfc(-x * M_SQRT1_2) / 2; }
static double approximate_gelu(double x) {
  return x * (1 + tanh(M_2_SQRTPI * M_SQRT1_2 * (x + 0.044715 * x * x * x))) / 2;
}

static const struct {
  const char *op;
  double (*function)(double x);
  const char *flag;
} activations[] = {
    {"tfl.relu", relu},
    {"tfl.relu6", relu6},
    {"tfl.relu_0_to_1", relu_0_to_1},
    {"tfl.relu_n1_to_1", relu_n1_to_1},
    {"tfl.logistic", logistic},
    {"tfl.tanh", tanh},
    {"tfl.hard_swish", hard_swish},
    {"tfl.elu", elu},
    {"tfl.gelu", gelu},
    {"tfl.gelu", approximate_gelu, "approximate"},
};

//===--- The ops that compute a function of one value -----------------------------------------===//

typedef struct {
  MlirOperation ops[MAX_OPS]; // From the last to the first.
  int64_t count;
  QO_LIST(MlirValue) inputs; // Those that are no constants.
  bool bends;                // Whether it is more than sums and multiples.
} cone;

static bool is_elementwise(MlirOperation op) {
  return QO_IS_ANY(op, QO_TFL_BROADCASTING_OPS, "tfl.select", "tfl.relu", "tfl.relu6",
                   "tfl.relu_0_to_1", "tfl.neg", "tfl.abs", "tfl.exp", "tfl.tanh", "tfl.logistic",
                   "tfl.square", "tfl.sqrt", "tfl.sign", "tf.Erf", "tf.Erfc", "tf.Expm1",
                   "chlo.erf", "chlo.erfc");
}

static bool contains(const cone *c, MlirOperation op) {
  for (int64_t i = 0; i < c->count; ++i)
    if (QO_SAME(c->ops[i], op)) return true;
  return false;
}

static bool add_op(qo_builder *b, cone *c, MlirOperation op) {
  if (c->count == MAX_OPS || !is_elementwise(op) || qo_tfl_has_activation(op)) return false;
  c->ops[c->count++] = op;
  c->bends |= !QO_IS_ANY(op, "tfl.add", "tfl.sub", "tfl.mul");
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue x = qo_operand(op, i);
    bool is_known = qo_is_constant_op(qo_def(x));
    double number;
    if (qo_is_quantized(qo_type(x)) ||
        (is_known && qo_element_count(qo_type(x)) > MAX_CONSTANT_SIZE))
      return false;
    // It could bend beyond the grid.
    if (is_known && qo_const_splat(x, &number) && fabs(number) >= ldexp(1, OCTAVES - 4))
      return false;
    for (int64_t k = 0; k < c->inputs.count; ++k) is_known |= QO_SAME(c->inputs.at[k], x);
    if (!is_known) QO_PUSH(b->arena, &c->inputs, x);
  }
  return true;
}

static bool is_only_read_within(const cone *c, MlirValue value) {
  QO_FOR_EACH_USER(user, value)
    if (!contains(c, user)) return false;
  return true;
}

static bool grow(qo_builder *b, cone *c) {
  for (int64_t i = 0; i < c->inputs.count; ++i) {
    MlirValue x = c->inputs.at[i];
    if (!is_elementwise(qo_def(x)) || !is_only_read_within(c, x)) continue;
    c->inputs.at[i] = c->inputs.at[--c->inputs.count];
    return add_op(b, c, qo_def(x));
  }
  return false;
}

// Gives [POINTS, the shape that the constants broadcast to]. NULL on failure.
static qo_tensor *run_on_grid(qo_builder *b, const cone *c) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirValue x = c->inputs.at[0];
  double points[POINTS];
  for (int64_t i = 0; i < POINTS; ++i) points[i] = point_at(i);
  qo_dims shape = qo_dims_insert(qo_dims_filled(qo_value_rank(x), 1), 0, POINTS);
  qo_map tensors = {0};
  qo_tensor *y = qo_tensor_from_doubles(ws, QO_F32, shape, points);
  qo_map_set(b->arena, &tensors, x.ptr, y);
  for (int64_t i = c->count - 1; i >= 0; --i) {
    MlirOperation op = c->ops[i];
    qo_tensor *operands[MAX_OPERANDS];
    for (int64_t k = 0; k < qo_operand_count(op); ++k) {
      operands[k] = qo_map_get(&tensors, qo_operand(op, k).ptr);
      if (!operands[k]) operands[k] = qo_const_tensor(b, qo_operand(op, k));
      if (!operands[k]) return NULL;
    }
    qo_tensors inputs = {operands, qo_operand_count(op)};
    if (!qo_row(op)->evaluate || !qo_evaluate_bare(ws, op, inputs, &y)) return NULL;
    qo_map_set(b->arena, &tensors, qo_result(op, 0).ptr, y);
  }
  return qo_compute(ws, y);
}

//===--- Comparing ----------------------------------------------------------------------------===//

static bool is_close(double y, double expected) {
  return fabs(y - expected) <= TOLERANCE * fmax(fabs(expected), 1);
}

static bool is_multiple_of(const float *y, double (*function)(double), double factor) {
  for (int64_t i = 0; i < POINTS; ++i)
    if (!is_close(y[i] / factor, function(point_at(i)))) return false;
  return true;
}

// A factor that is left over, such as that of a sixth in float16, becomes a product.
static MlirValue as_activation(qo_builder *b, const cone *c, const float *y) {
  MlirValue x = c->inputs.at[0];
  for (int64_t i = 0; i < QO_COUNT(activations); ++i) {
    double factor = y[AT_ONE] / activations[i].function(1);
    bool is_alone = is_multiple_of(y, activations[i].function, 1);
    if (is_alone ? qo_is(c->ops[0], activations[i].op) && c->count == 1
                 : c->count <= 2 || !is_multiple_of(y, activations[i].function, factor))
      continue;
    MlirValue result = QO_TFL(b, activations[i].op, x);
    if (activations[i].flag)
      qo_set_attr(b, qo_def(result), activations[i].flag, qo_bool_attr(b->context, true));
    return is_alone ? result : QO_TFL(b, "tfl.mul", result, qo_tfl_scalar(b, x, factor));
  }
  return (MlirValue){0};
}

static MlirValue as_prelu(qo_builder *b, const cone *c, qo_tensor *results) {
  qo_workspace *ws = qo_builder_workspace(b);
  const float *y = qo_tensor_data(results);
  int64_t channels = results->count / POINTS;
  if (c->count < 2) return (MlirValue){0};
  // From the largest point, where a clamp shows.
  for (int64_t i = results->count - 1; i >= 0; --i) {
    double x = point_at(i / channels), slope = -y[AT_MINUS_ONE * channels + i % channels];
    if (!is_close(y[i], x > 0 ? x : slope * x)) return (MlirValue){0};
  }
  if (channels == 1)
    return qo_build(b, "tfl.leaky_relu", QO_INFER, QO_VALUES(c->inputs.at[0]),
                    QO_ATTRS({"alpha", qo_f32_attr(b->context, -y[AT_MINUS_ONE])}));
  qo_dims shape = results->shape;
  shape = qo_dims_slice(shape, shape.at[1] == 1 ? 2 : 1, shape.count);
  qo_tensor *slopes =
      qo_unary(ws, QO_NEGATE, qo_slice_axis(ws, results, 0, AT_MINUS_ONE, AT_MINUS_ONE + 1));
  return QO_TFL(b, "tfl.prelu", c->inputs.at[0], qo_tfl_tensor(b, qo_reshape(ws, slopes, shape)));
}

// Elementwise ops on one value -> the activation that they compute
static bool recognize_activation(qo_builder *b, MlirOperation root) {
  MlirType type = qo_result_type(root, 0);
  cone c = {0};
  if (!is_elementwise(root) || !qo_is_f32(type) || !qo_has_rank(type)) return false;
  for (bool ok = add_op(b, &c, root); ok; ok = grow(b, &c)) {
    if (c.inputs.count != 1 || !c.bends || !QO_SAME(qo_type(c.inputs.at[0]), type)) continue;
    qo_tensor *y = run_on_grid(b, &c);
    qo_workspace_clear_error(qo_builder_workspace(b));
    if (!y || y->count < POINTS) return false;
    MlirValue found = y->count == POINTS ? as_activation(b, &c, qo_tensor_data(y)) : (MlirValue){0};
    if (QO_IS_NULL(found)) found = as_prelu(b, &c, y);
    if (QO_IS_NULL(found)) continue;
    return qo_replace(b, root, found);
  }
  return false;
}

const qo_pattern *const qo_tfl_recognizing_patterns[] = {
    QO_PATTERN_FOR_ANY_OP(recognize_activation), NULL};
