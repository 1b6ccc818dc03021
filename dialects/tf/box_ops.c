// Non-max suppression: picking the best of a detector's boxes, without those that overlap them.
#include "dialects/tf/rows.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Two opposite corners, in any order.
typedef struct {
  float y0, x0, y1, x1;
} box;

typedef struct {
  int64_t max_count;
  float max_overlap;
  float min_score; // A score must be above it.
  float sigma;     // If positive, an overlap lowers a score instead of ruling the box out.
} criteria;

static float shared_length(float a0, float a1, float b0, float b1) {
  return fmaxf(fminf(fmaxf(a0, a1), fmaxf(b0, b1)) - fmaxf(fminf(a0, a1), fminf(b0, b1)), 0);
}

static float shared_area(box a, box b) {
  return shared_length(a.y0, a.y1, b.y0, b.y1) * shared_length(a.x0, a.x1, b.x0, b.x1);
}

// Intersection over union.
static float overlap_of(box a, box b) {
  float shared = shared_area(a, b);
  return shared > 0 ? shared / (shared_area(a, a) + shared_area(b, b) - shared) : 0;
}

// Leaves the positions of the picked boxes at the start of `order`, best first, and their final
// scores at the same places in `scores`. Returns how many there are.
static int64_t pick(const box *boxes, int64_t count, const criteria *c, float *scores,
                    int32_t *order) {
  int64_t picked = 0;
  for (int64_t i = 0; i < count; ++i) order[i] = (int32_t)i;
  for (; picked < c->max_count; ++picked) {
    // Those that are still in the running keep their order, which decides ties.
    int64_t kept = picked, best = picked;
    for (int64_t i = picked; i < count; ++i) {
      float overlap = picked > 0 ? overlap_of(boxes[order[i]], boxes[order[picked - 1]]) : 0;
      if (c->sigma > 0) scores[i] *= expf(-0.5F / c->sigma * overlap * overlap);
      if (!(scores[i] > c->min_score) || (c->sigma == 0 && overlap > c->max_overlap)) continue;
      scores[kept] = scores[i];
      order[kept] = order[i];
      if (scores[kept] > scores[best]) best = kept;
      ++kept;
    }
    count = kept;
    if (count == picked) break;
    float score = scores[best];
    int32_t position = order[best];
    memmove(scores + picked + 1, scores + picked, (size_t)(best - picked) * sizeof *scores);
    memmove(order + picked + 1, order + picked, (size_t)(best - picked) * sizeof *order);
    scores[picked] = score;
    order[picked] = position;
  }
  return picked;
}

typedef struct {
  qo_tensor *positions, *scores; // Of i32 and f32, or NULL after a failure.
} selection;

static selection suppress(qo_workspace *ws, qo_tensor *boxes, qo_tensor *scores,
                          const criteria *c) {
  boxes = qo_compute(ws, qo_convert(ws, boxes, QO_F32));
  scores = qo_compute(ws, qo_convert(ws, scores, QO_F32));
  if (!boxes || !scores) return (selection){0};
  qo_tensor *order = qo_tensor_new(ws, QO_I32, QO_DIMS(scores->count));
  scores = qo_tensor_copy(ws, QO_F32, QO_DIMS(scores->count), qo_tensor_data(scores));
  if (!order || !scores) return (selection){0};
  int64_t count =
      pick(qo_tensor_data(boxes), scores->count, c, qo_tensor_data(scores), qo_tensor_data(order));
  return (selection){qo_slice_axis(ws, order, 0, 0, count), qo_slice_axis(ws, scores, 0, 0, count)};
}

// Leaves `*value` as it is if the op has no such operand.
static bool read_float(qo_eval *e, int64_t operand, float *value) {
  if (operand >= e->inputs.count) return true;
  if (qo_input(e, operand)->count != 1)
    return qo_eval_error(e, "operand %" PRId64 " must be a scalar", operand);
  *value = (float)qo_tensor_double(qo_input(e, operand), 0);
  return true;
}

// Operand 2 is the count. The thresholds start at `first`.
static bool read_criteria(qo_eval *e, int64_t first, criteria *out_criteria) {
  criteria *c = out_criteria;
  *c = (criteria){.min_score = -INFINITY};
  if (!qo_input_int(e, 2, &c->max_count) || !read_float(e, first, &c->max_overlap) ||
      !read_float(e, first + 1, &c->min_score) || !read_float(e, first + 2, &c->sigma))
    return false;
  return (c->max_count >= 0 && c->max_overlap >= 0 && c->max_overlap <= 1 && c->sigma >= 0) ||
         qo_eval_error(e, "needs an iou_threshold from 0 to 1, and no negative count or sigma");
}

static bool refuse_shapes(qo_eval *e) {
  return qo_eval_error(e, "the boxes %s and the scores %s do not fit each other",
                       qo_dims_format(qo_input(e, 0)->shape).text,
                       qo_dims_format(qo_input(e, 1)->shape).text);
}

// With zeros, or cut, to `count` rows.
static qo_tensor *with_rows(qo_workspace *ws, qo_tensor *x, int64_t count) {
  if (!x) return NULL;
  qo_dims low = qo_dims_filled(x->shape.count, 0), high = low;
  high.at[0] = count - x->shape.at[0];
  return qo_pad(ws, x, qo_scalar_like(ws, x, 0), low, high, QO_NO_DIMS);
}

//===--- One class ----------------------------------------------------------------------------===//

static bool infer_suppression(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t size, count = qo_result_count(op);
  if (!qo_attr_bool(op, "pad_to_max_output_size") || !qo_tf_known_int(qo_operand(op, 2), &size))
    size = QO_DYNAMIC;
  for (int64_t i = 0; i < count; ++i)
    if (!qo_tf_set_shape(&types[i], i > 0 && i == count - 1 ? QO_NO_DIMS : QO_DIMS(size), error))
      return false;
  return true;
}

static bool evaluate_suppression(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *boxes = qo_input(e, 0), *scores = qo_input(e, 1);
  criteria c;
  if (scores->shape.count != 1 || !qo_dims_equal(boxes->shape, QO_DIMS(scores->count, 4)))
    return refuse_shapes(e);
  if (!read_criteria(e, 3, &c)) return false;
  selection picked = suppress(ws, boxes, scores, &c);
  if (!picked.positions) return false;
  int64_t size = qo_attr_bool(op, "pad_to_max_output_size") ? c.max_count : picked.positions->count;
  qo_tensor *positions = with_rows(ws, picked.positions, size);
  qo_tensor *count = qo_scalar_int(ws, QO_I32, picked.positions->count);
  if (!qo_is(op, "tf.NonMaxSuppressionV5")) return qo_return_all(e, QO_TENSORS(positions, count));
  scores = qo_convert(ws, with_rows(ws, picked.scores, size), scores->dtype);
  return qo_return_all(e, QO_TENSORS(positions, scores, count));
}

//===--- Batches and classes ------------------------------------------------------------------===//

// A detection is a row of these columns.
enum { SCORE = 4, CLASS, COLUMN_COUNT };

// x[image, :, label], where one entry may serve all classes.
static qo_tensor *of_class(qo_workspace *ws, qo_tensor *x, int64_t image, int64_t label,
                           qo_dims shape) {
  label = QO_MIN(label, x->shape.at[2] - 1);
  return qo_reshape(
      ws, qo_slice_axis(ws, qo_slice_axis(ws, x, 0, image, image + 1), 2, label, label + 1), shape);
}

static qo_tensor *detect_class(qo_eval *e, const criteria *c, int64_t image, int64_t label) {
  qo_workspace *ws = e->ws;
  int64_t count = qo_input(e, 1)->shape.at[1];
  qo_tensor *boxes =
      qo_convert(ws, of_class(ws, qo_input(e, 0), image, label, QO_DIMS(count, 4)), QO_F32);
  selection picked =
      suppress(ws, boxes, of_class(ws, qo_input(e, 1), image, label, QO_DIMS(count)), c);
  if (!picked.scores) return NULL;
  qo_dims column = QO_DIMS(picked.scores->count, 1);
  qo_tensor *columns[] = {qo_take(ws, boxes, picked.positions, 0, 0),
                          qo_reshape(ws, picked.scores, column),
                          qo_fill(ws, QO_F32, column, (double)label)};
  return qo_concat(ws, QO_COUNT(columns), columns, 1);
}

// The `max_count` best detections in one image.
static qo_tensor *detect(qo_eval *e, const criteria *c, int64_t image, int64_t max_count) {
  qo_workspace *ws = e->ws;
  qo_tensor *best = qo_fill(ws, QO_F32, QO_DIMS(0, COLUMN_COUNT), 0);
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t label = 0; best && label < qo_input(e, 1)->shape.at[2]; ++label) {
    qo_tensor *all = qo_concat(ws, 2, (qo_tensor *[]){best, detect_class(e, c, image, label)}, 0);
    if (!all) return NULL;
    qo_tensor *order = qo_arg_sort(ws, qo_slice_axis(ws, all, 1, SCORE, SCORE + 1), 0, true);
    order = qo_reshape(ws, order, QO_DIMS(all->shape.at[0]));
    best = qo_take(ws, all, with_rows(ws, order, QO_MIN(all->shape.at[0], max_count)), 0, 0);
    qo_scope_keep(ws, scope, 1, &best);
  }
  return best;
}

// Its row lists no attributes, since TensorFlow prints them as those of an op that it does not
// know.
static bool evaluate_combined(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_dims boxes = qo_input(e, 0)->shape, scores = qo_input(e, 1)->shape;
  if (scores.count != 3 || (!qo_dims_equal(boxes, qo_dims_concat(scores, QO_DIMS(4))) &&
                            !qo_dims_equal(boxes, QO_DIMS(scores.at[0], scores.at[1], 1, 4))))
    return refuse_shapes(e);
  criteria c;
  int64_t size, images = scores.at[0];
  if (!read_criteria(e, 4, &c) || !qo_input_int(e, 3, &size)) return false;
  if (size < 1 || c.max_count < 1) return qo_eval_error(e, "needs positive counts");
  if (qo_as_bool(qo_attr(op, "pad_per_class")))
    size = QO_MIN(size, qo_dims_product(QO_DIMS(c.max_count, scores.at[2])));

  qo_tensor *table = qo_tensor_new(ws, QO_F32, QO_DIMS(images, size, COLUMN_COUNT));
  qo_tensor *counts = qo_tensor_new(ws, QO_I32, QO_DIMS(images));
  if (!table || !counts) return false;
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t image = 0; image < images; ++image) {
    qo_tensor *found = detect(e, &c, image, size),
              *rows = qo_compute(ws, with_rows(ws, found, size));
    if (!rows) return false;
    ((int32_t *)qo_tensor_data(counts))[image] = (int32_t)found->shape.at[0];
    memcpy((float *)qo_tensor_data(table) + image * rows->count, qo_tensor_data(rows),
           (size_t)qo_tensor_bytes(rows));
    qo_scope_end(ws, scope);
  }
  qo_tensor *corners = qo_slice_axis(ws, table, 2, 0, SCORE);
  if (!qo_has_attr(op, "clip_boxes") || qo_as_bool(qo_attr(op, "clip_boxes")))
    corners = qo_clamp(ws, qo_scalar(ws, QO_F32, 0), corners, qo_scalar(ws, QO_F32, 1));
  qo_dims shape = QO_DIMS(images, size);
  return qo_return_all(
      e, QO_TENSORS(corners, qo_reshape(ws, qo_slice_axis(ws, table, 2, SCORE, SCORE + 1), shape),
                    qo_reshape(ws, qo_slice_axis(ws, table, 2, CLASS, CLASS + 1), shape), counts));
}

// clang-format off
#define SUPPRESSION_OPERANDS \
  {"boxes", &qo_tf_floats}, \
  {"scores", &qo_tf_floats}, \
  {"max_output_size", &qo_tf_integers}, \
  {"iou_threshold", &qo_tf_floats}
// clang-format on

static const qo_inherent_def padding_attrs[] = {
    {"pad_to_max_output_size", &qo_bool_kind, QO_OPTIONAL, "false"}, {0}};

#define SUPPRESSION(op_name, more_traits)                                                          \
  .name = (op_name), .traits = QO_PURE | (more_traits), .infer = infer_suppression,                \
  .evaluate = evaluate_suppression

const qo_op_def qo_tf_box_ops[] = {
    {SUPPRESSION("tf.NonMaxSuppressionV2", 0), .operands = QO_OPERANDS(SUPPRESSION_OPERANDS),
     .results = QO_RESULTS({"selected_indices", &qo_tf_integers})},
    {SUPPRESSION("tf.NonMaxSuppressionV3", 0),
     .operands = QO_OPERANDS(SUPPRESSION_OPERANDS, {"score_threshold", &qo_tf_floats}),
     .results = QO_RESULTS({"selected_indices", &qo_tf_integers})},
    {SUPPRESSION("tf.NonMaxSuppressionV4", QO_NAMED_RESULTS),
     .operands = QO_OPERANDS(SUPPRESSION_OPERANDS, {"score_threshold", &qo_tf_floats}),
     .results =
         QO_RESULTS({"selected_indices", &qo_tf_integers}, {"valid_outputs", &qo_tf_integers}),
     .attrs = padding_attrs},
    {SUPPRESSION("tf.NonMaxSuppressionV5", QO_NAMED_RESULTS),
     .operands = QO_OPERANDS(SUPPRESSION_OPERANDS, {"score_threshold", &qo_tf_floats},
                             {"soft_nms_sigma", &qo_tf_floats}),
     .results = QO_RESULTS({"selected_indices", &qo_tf_integers},
                           {"selected_scores", &qo_tf_floats}, {"valid_outputs", &qo_tf_integers}),
     .attrs = padding_attrs},
    {.name = "tf.CombinedNonMaxSuppression",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"boxes", &qo_tf_floats}, {"scores", &qo_tf_floats},
                             {"max_output_size_per_class", &qo_tf_integers},
                             {"max_total_size", &qo_tf_integers}, {"iou_threshold", &qo_tf_floats},
                             {"score_threshold", &qo_tf_floats}),
     .results = QO_RESULTS({"nmsed_boxes", &qo_tf_floats}, {"nmsed_scores", &qo_tf_floats},
                           {"nmsed_classes", &qo_tf_floats}, {"valid_detections", &qo_tf_integers}),
     .evaluate = evaluate_combined},
    {0},
};
