// Ops that take the diagonals out of matrices, or put them in.
#include "dialects/tf/diagonals.h"
#include "dialects/tf/rows.h"

#include <inttypes.h>

// What the band of an op depends on.
typedef struct {
  qo_dims shapes[2];  // Of its first two operands.
  qo_dims k, size[2]; // The diagonals, and for MatrixDiag the rows and columns, which may be -1.
} givens;

static bool starts_with(MlirOperation op, const char *prefix) {
  return qo_str_starts_with(qo_name(op), prefix);
}

static int64_t length_of(const qo_tf_band *band, int64_t lowest, int64_t highest) {
  return QO_MIN(band->rows + QO_MIN(highest, 0), band->columns - QO_MAX(lowest, 0));
}

// Diag and DiagPart see a tensor of shape [s..., s...] as one square matrix.
static bool plan_square(qo_dims shape, qo_tf_band *band, qo_error *error) {
  qo_dims half = band->packs ? qo_dims_slice(shape, 0, shape.count / 2) : shape,
          whole = qo_dims_concat(half, half);
  if (half.count == 0 || qo_dims_product(whole) == QO_DYNAMIC ||
      (band->packs && !qo_dims_equal(whole, shape)))
    return qo_fail(error, "cannot work on a tensor of shape %s", qo_dims_format(shape).text);
  band->rows = band->columns = band->length = qo_dims_product(half);
  band->result_shape = band->packs ? half : whole;
  return true;
}

// Without a size, the matrices of MatrixDiag are the smallest that hold the diagonals; and square
// if they have neither size.
static qo_dims matrices_for(const givens *given, const qo_tf_band *band) {
  qo_dims packed = given->shapes[0];
  int64_t batch_rank = packed.count - (band->lowest == band->highest ? 1 : 2);
  if (batch_rank < 0) return QO_NO_DIMS;
  int64_t rows = given->size[0].at[0], columns = given->size[1].at[0],
          length = packed.at[packed.count - 1];
  int64_t least_rows = length - QO_MIN(band->highest, 0),
          least_columns = length + QO_MAX(band->lowest, 0);
  if (rows == -1 && columns == -1) rows = columns = QO_MAX(least_rows, least_columns);
  return qo_dims_concat(
      qo_dims_slice(packed, 0, batch_rank),
      QO_DIMS(rows == -1 ? least_rows : rows, columns == -1 ? least_columns : columns));
}

static bool plan(MlirOperation op, const givens *given, qo_tf_band *band, qo_error *error) {
  bool sets = starts_with(op, "tf.MatrixSetDiag"),
       packs = starts_with(op, "tf.MatrixDiagPart") || qo_is(op, "tf.DiagPart");
  bool is_aligned = qo_row(op)->attrs != NULL;
  *band = (qo_tf_band){.packs = packs,
                       .source = sets ? 1 : 0,
                       .background = sets    ? 0
                                     : packs ? 2
                                             : 4};
  if (starts_with(op, "tf.Diag")) return plan_square(given->shapes[0], band, error);
  if (is_aligned) {
    band->right_aligned_above = qo_str_starts_with(qo_attr_string(op, "align"), "RIGHT");
    band->right_aligned_below =
        qo_attr_is(op, "align", "LEFT_RIGHT") || qo_attr_is(op, "align", "RIGHT_RIGHT");
  }

  if (given->k.count < 1 || given->k.count > 2)
    return qo_fail(error, "needs one or two values of k");
  int64_t lowest = band->lowest = given->k.at[0],
          highest = band->highest = given->k.at[given->k.count - 1];
  if (lowest > highest || lowest < -INT32_MAX || highest > INT32_MAX)
    return qo_fail(error, "k = %s is no range of diagonals", qo_dims_format(given->k).text);
  qo_dims matrices = packs || sets ? given->shapes[0] : matrices_for(given, band);
  if (matrices.count < 2 || qo_dims_product(matrices) == QO_DYNAMIC)
    return qo_fail(error, "needs matrices, not a shape of %s", qo_dims_format(matrices).text);
  band->batch = qo_dims_slice(matrices, 0, matrices.count - 2);
  band->rows = matrices.at[matrices.count - 2];
  band->columns = matrices.at[matrices.count - 1];
  if ((lowest < 0 && lowest <= -band->rows) || (highest > 0 && highest >= band->columns))
    return qo_fail(error, "k = %s lies outside of %s", qo_dims_format(given->k).text,
                   qo_dims_format(matrices).text);

  band->length = length_of(band, lowest, highest);
  qo_dims packed =
      qo_dims_concat(band->batch, lowest == highest ? QO_DIMS(band->length)
                                                    : QO_DIMS(highest - lowest + 1, band->length));
  band->result_shape = packs ? packed : matrices;
  return packs || qo_dims_equal(packed, given->shapes[band->source]) ||
         qo_fail(error, "needs diagonals of shape %s, not %s", qo_dims_format(packed).text,
                 qo_dims_format(given->shapes[band->source]).text);
}

// The first versions of the ops have none of the operands that replace these.
static givens defaults(void) {
  return (givens){.k = QO_DIMS(0), .size = {QO_DIMS(-1), QO_DIMS(-1)}};
}

static qo_dims *ints_of(MlirOperation op, givens *given, int64_t operand) {
  const char *name = qo_row(op)->operands[operand].name;
  if (qo_str_eq(name, "num_rows")) return &given->size[0];
  if (qo_str_eq(name, "num_cols")) return &given->size[1];
  return qo_str_eq(name, "k") ? &given->k : NULL;
}

static bool read_givens(MlirOperation op, givens *given) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    if (!qo_has_static_shape(qo_operand_type(op, i))) return false;
    if (i < 2) given->shapes[i] = qo_shape(qo_operand_type(op, i));
    qo_dims *ints = ints_of(op, given, i);
    if (ints && !qo_tf_known_ints(qo_operand(op, i), ints)) return false;
  }
  return true;
}

bool qo_tf_band_of(MlirOperation op, qo_tf_band *out_band, qo_error *error) {
  givens given = defaults();
  if (!read_givens(op, &given)) return qo_fail(error, "its shapes or its diagonals are not static");
  return plan(op, &given, out_band, error);
}

static bool infer(MlirOperation op, MlirType *types, qo_error *error) {
  givens given = defaults();
  qo_tf_band band;
  return !read_givens(op, &given) ||
         (plan(op, &given, &band, error) && qo_tf_set_shape(types, band.result_shape, error));
}

// For each element of one packed or unpacked matrix, where it is in the other; or `none`.
static qo_tensor *source_positions(qo_workspace *ws, const qo_tf_band *band, int64_t count,
                                   int64_t none) {
  qo_tensor *result = qo_tensor_new(ws, QO_I64, QO_DIMS(count));
  if (!result) return NULL;
  int64_t *positions = qo_tensor_data(result);
  for (int64_t i = 0; i < count; ++i) positions[i] = none;
  for (int64_t d = band->lowest; d <= band->highest && count > 0; ++d) {
    int64_t length = length_of(band, d, d);
    bool is_right_aligned = d > 0 ? band->right_aligned_above : band->right_aligned_below;
    for (int64_t i = 0; i < length; ++i) {
      int64_t in_matrix = (i - QO_MIN(d, 0)) * band->columns + i + QO_MAX(d, 0);
      int64_t in_rows =
          (band->highest - d) * band->length + i + (is_right_aligned ? band->length - length : 0);
      positions[band->packs ? in_rows : in_matrix] = band->packs ? in_matrix : in_rows;
    }
  }
  return result;
}

static bool evaluate(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  givens given = defaults();
  for (int64_t i = 0; i < e->inputs.count; ++i) {
    if (i < 2) given.shapes[i] = qo_input(e, i)->shape;
    qo_dims *ints = ints_of(op, &given, i);
    if (ints && !qo_input_dims(e, i, ints)) return false;
  }
  qo_tf_band band;
  if (!plan(op, &given, &band, e->error)) return false;

  qo_tensor *source = qo_input(e, band.source), *zero = qo_scalar_like(ws, source, 0);
  int64_t first = band.batch.count;
  qo_dims one = qo_dims_slice(band.result_shape, first, band.result_shape.count);
  int64_t size = qo_dims_product(qo_dims_slice(source->shape, first, source->shape.count));
  qo_tensor *positions =
      qo_reshape(ws, source_positions(ws, &band, qo_dims_product(one), size), one);
  // One more element stands in for those that the source does not give.
  source = qo_reshape(ws, source, QO_DIMS(qo_dims_product(band.batch), size));
  source = qo_pad(ws, source, zero, QO_DIMS(0, 0), QO_DIMS(0, 1), QO_NO_DIMS);
  qo_tensor *taken = qo_reshape(ws, qo_take(ws, source, positions, 1, 0), band.result_shape);
  if (band.background >= e->inputs.count) return qo_return(e, taken);
  qo_tensor *is_taken = qo_compare(ws, QO_LT, positions, qo_scalar_int(ws, QO_I64, size));
  return qo_return(e, qo_select(ws, is_taken, taken, qo_input(e, band.background)));
}

static const qo_inherent_def alignment[] = {
    {"align", &qo_string_kind, QO_OPTIONAL, "\"RIGHT_LEFT\"",
     QO_NAMES("LEFT_LEFT", "LEFT_RIGHT", "RIGHT_LEFT", "RIGHT_RIGHT")},
    {0}};

static const qo_value_def input[] = {{"input", &qo_any_tensor}, {0}};
static const qo_value_def part_operands[] = {
    {"input", &qo_any_tensor}, {"k", &qo_tf_integers}, {"padding_value", &qo_any_tensor}, {0}};
static const qo_value_def set_operands[] = {
    {"input", &qo_any_tensor}, {"diagonal", &qo_any_tensor}, {"k", &qo_tf_integers}, {0}};
static const qo_value_def make_operands[] = {
    {"diagonal", &qo_any_tensor},      {"k", &qo_tf_integers},
    {"num_rows", &qo_tf_integers},     {"num_cols", &qo_tf_integers},
    {"padding_value", &qo_any_tensor}, {0}};

#define DIAGONALS(op_name, its_operands)                                                           \
  .name = (op_name), .traits = QO_PURE, .operands = (its_operands),                                \
  .results = QO_RESULTS({"output", &qo_any_tensor}), .infer = infer, .evaluate = evaluate

const qo_op_def qo_tf_diagonal_ops[] = {
    {DIAGONALS("tf.Diag", input)},
    {DIAGONALS("tf.DiagPart", input)},
    {DIAGONALS("tf.MatrixDiag", input)},
    {DIAGONALS("tf.MatrixDiagV2", make_operands)},
    {DIAGONALS("tf.MatrixDiagV3", make_operands), .attrs = alignment},
    {DIAGONALS("tf.MatrixDiagPart", input)},
    {DIAGONALS("tf.MatrixDiagPartV2", part_operands)},
    {DIAGONALS("tf.MatrixDiagPartV3", part_operands), .attrs = alignment},
    {DIAGONALS("tf.MatrixSetDiag",
               QO_OPERANDS({"input", &qo_any_tensor}, {"diagonal", &qo_any_tensor}))},
    {DIAGONALS("tf.MatrixSetDiagV2", set_operands)},
    {DIAGONALS("tf.MatrixSetDiagV3", set_operands), .attrs = alignment},
    {0},
};
