// Taking the diagonals out of matrices, and putting them in.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/diagonals.h"

// How far diagonal d is from the start of its packed row.
#define OFFSET                                                                                     \
  "size = minimum(rows + minimum(d, 0), columns - maximum(d, 0)); "                                \
  "offset = (length - size) * (d > 0 ? right_above : right_below); "

// For the element (i, j) of one result: its position in the source, or -1.
static MlirValue source_positions(qo_builder *b, const qo_tf_band *band) {
  qo_dims shape = band->packs ? QO_DIMS(band->highest - band->lowest + 1, band->length)
                              : QO_DIMS(band->rows, band->columns);
  MlirType grid = qo_tensor_type(shape, qo_int_type(b->context, 64));
  MlirValue i = qo_emit_iota(b, grid, 0), j = qo_emit_iota(b, grid, 1);
  const char *text =
      band->packs
          ? "d = highest - i; " OFFSET "n = j - offset; n >= 0 && n < size ? (n - minimum(d, 0)) * "
            "columns + n + maximum(d, 0) : -1"
          : "d = j - i; " OFFSET
            "d >= lowest && d <= highest ? (highest - d) * length + minimum(i, j) + offset : -1";
  return QO_FORMULA(
      b, text, {"i", i}, {"j", j}, {"rows", .number = (double)band->rows},
      {"columns", .number = (double)band->columns}, {"lowest", .number = (double)band->lowest},
      {"highest", .number = (double)band->highest}, {"length", .number = (double)band->length},
      {"right_above", .number = band->right_aligned_above ? 1 : 0},
      {"right_below", .number = band->right_aligned_below ? 1 : 0});
}

static MlirValue diagonals(qo_builder *b, MlirOperation op) {
  qo_tf_band band;
  qo_error error;
  if (!qo_tf_band_of(op, &band, &error)) return qo_leave(b, op, "%s", error.message);
  MlirValue source = qo_operand(op, band.source), background = qo_operand(op, band.background);
  if (band.background > 0 && qo_value_rank(background) > 0)
    return qo_leave(b, op, "its padding value is no scalar");
  if (QO_IS_NULL(background)) background = qo_emit_scalar(b, qo_type(source), 0);
  int64_t count = qo_element_count(qo_type(source)), first = band.batch.count;
  if (count == 0) return qo_emit_broadcast_to(b, background, band.result_shape, (MlirValue){0});

  MlirValue positions =
      qo_emit_reshape(b, source_positions(b, &band),
                      qo_dims_slice(band.result_shape, first, band.result_shape.count));
  source = qo_emit_reshape(
      b, source, qo_dims_concat(band.batch, QO_DIMS(count / qo_dims_product(band.batch))));
  return QO_FORMULA(b, "position >= 0 ? taken : background", {"position", positions},
                    {"taken", qo_emit_take(b, source, positions, first, 0)},
                    {"background", background});
}

const qo_rule qo_diagonal_rules[] = {
    {"tf.Diag", diagonals},
    {"tf.DiagPart", diagonals},
    {"tf.MatrixDiag", diagonals},
    {"tf.MatrixDiagV2", diagonals},
    {"tf.MatrixDiagV3", diagonals},
    {"tf.MatrixDiagPart", diagonals},
    {"tf.MatrixDiagPartV2", diagonals},
    {"tf.MatrixDiagPartV3", diagonals},
    {"tf.MatrixSetDiag", diagonals},
    {"tf.MatrixSetDiagV2", diagonals},
    {"tf.MatrixSetDiagV3", diagonals},
    {0},
};
