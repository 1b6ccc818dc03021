// Ops that give a tensor another shape: reshapes, transposes, broadcasts and padding.
#include "dialects/tf/rows.h"
#include "lib/tensor/shapes.h"

#include <inttypes.h>

//===--- The same elements in the same order --------------------------------------------------===//

static qo_dims without_zeros(qo_dims sizes) {
  for (int64_t i = 0; i < sizes.count; ++i)
    if (sizes.at[i] == 0) sizes.at[i] = 1;
  return sizes;
}

// Works out the one size that may be -1, as far as `input` and the other sizes are known.
static bool resolve_sizes(qo_dims input, qo_dims *sizes, qo_error *error) {
  qo_dims written = *sizes;
  int64_t open = qo_dims_find(written, -1);
  if (open >= 0) sizes->at[open] = 1;
  for (int64_t i = 0; i < sizes->count; ++i)
    if (sizes->at[i] < 0 && sizes->at[i] != QO_DYNAMIC)
      return qo_fail(error, "%s is no shape", qo_dims_format(written).text);
  int64_t count = qo_dims_product(input), given = qo_dims_product(*sizes);
  // Any size would do between two empty shapes. TensorFlow goes by their other axes, so that a
  // batch of none is flattened like any batch.
  bool are_empty = open >= 0 && count == 0 && given == 0;
  if (are_empty) {
    count = qo_dims_product(without_zeros(input));
    given = qo_dims_product(without_zeros(*sizes));
  }
  if (open >= 0) sizes->at[open] = QO_DYNAMIC;
  if (count == QO_DYNAMIC || given == QO_DYNAMIC) return true;
  if (!are_empty && (open >= 0 ? given == 0 || count % given : count != given))
    return qo_fail(error, "cannot reshape %" PRId64 " elements to %s", count,
                   qo_dims_format(written).text);
  if (open >= 0) sizes->at[open] = count / given;
  return true;
}

static bool infer_reshape(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims sizes;
  if (!qo_tf_partly_known_ints(qo_operand(op, 1), &sizes)) return true;
  return resolve_sizes(qo_tf_operand_shape_or(op, 0, 1), &sizes, error) &&
         qo_tf_set_shape(types, sizes, error);
}

static bool verify_reshape(MlirOperation op) {
  if (!qo_tf_verify_rank(op, 1, 1, 1)) return false;
  MlirType input = qo_operand_type(op, 0), declared = qo_result_type(op, 0), inferred = declared;
  qo_error error;
  if (qo_is_constant_op(qo_def(qo_operand(op, 1))) && !infer_reshape(op, &inferred, &error))
    return qo_op_error(op, "%s", error.message);
  if (!qo_shapes_compatible(inferred, declared))
    return qo_op_error(op, "gives %s for these operands, not %s", qo_type_text(inferred),
                       qo_type_text(declared));
  return qo_sizes_compatible(qo_element_count(input), qo_element_count(declared)) ||
         qo_op_error(op, "cannot reshape %s to %s", qo_type_text(input), qo_type_text(declared));
}

static bool evaluate_reshape(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims sizes;
  if (!qo_input_dims(e, 1, &sizes)) return false;
  return resolve_sizes(x->shape, &sizes, e->error) && qo_return(e, qo_reshape(e->ws, x, sizes));
}

static bool infer_expand_dims(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  int64_t axis;
  if (!qo_tf_operand_shape(op, 0, &shape) || !qo_tf_known_int(qo_operand(op, 1), &axis))
    return true;
  return qo_tf_resolve_axis(&axis, shape.count + 1, error) &&
         qo_tf_set_shape(types, qo_dims_insert(shape, axis, 1), error);
}

static bool evaluate_expand_dims(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *x = qo_input(e, 0);
  int64_t axis;
  return qo_tf_input_axis(e, 1, x->shape.count + 1, &axis) &&
         qo_return(e, qo_reshape(e->ws, x, qo_dims_insert(x->shape, axis, 1)));
}

// Without `squeeze_dims`, all axes of size 1 go.
static bool squeeze(MlirOperation op, qo_dims *shape, qo_error *error) {
  qo_dims axes = qo_attr_dims(op, "squeeze_dims"), kept = QO_NO_DIMS;
  for (int64_t i = 0; i < axes.count; ++i) {
    if (!qo_tf_resolve_axis(&axes.at[i], shape->count, error)) return false;
    if (!qo_sizes_compatible(shape->at[axes.at[i]], 1))
      return qo_fail(error, "cannot drop axis %" PRId64 " of %s", axes.at[i],
                     qo_dims_format(*shape).text);
  }
  for (int64_t i = 0; i < shape->count; ++i)
    if (axes.count ? !qo_dims_contains(axes, i) : shape->at[i] != 1)
      qo_dims_push(&kept, shape->at[i]);
  *shape = kept;
  return true;
}

static bool infer_squeeze(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  if (!qo_tf_operand_shape(op, 0, &shape) ||
      (!qo_list_size(qo_attr(op, "squeeze_dims")) && !qo_dims_are_static(shape)))
    return true;
  return squeeze(op, &shape, error) && qo_tf_set_shape(types, shape, error);
}

static bool evaluate_squeeze(qo_eval *e, MlirOperation op) {
  qo_dims shape = qo_input(e, 0)->shape;
  return squeeze(op, &shape, e->error) && qo_return(e, qo_reshape(e->ws, qo_input(e, 0), shape));
}

//===--- In another order ---------------------------------------------------------------------===//

static bool resolve_permutation(qo_dims *permutation, int64_t rank, qo_error *error) {
  if (permutation->count != rank)
    return qo_fail(error, "%s does not permute %" PRId64 " axes", qo_dims_format(*permutation).text,
                   rank);
  return qo_tf_resolve_axes(permutation, rank, error);
}

static bool infer_transpose(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims permutation;
  if (!qo_tf_partly_known_ints(qo_operand(op, 1), &permutation)) return true;
  if (!qo_dims_are_static(permutation))
    return qo_tf_set_shape(types, qo_dims_filled(permutation.count, QO_DYNAMIC), error);
  qo_dims shape = qo_tf_operand_shape_or(op, 0, permutation.count);
  return resolve_permutation(&permutation, shape.count, error) &&
         qo_tf_set_shape(types, qo_dims_pick(shape, permutation), error);
}

static bool evaluate_transpose(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims permutation;
  if (!qo_input_dims(e, 1, &permutation) ||
      !resolve_permutation(&permutation, x->shape.count, e->error))
    return false;
  if (qo_is(op, "tf.ConjugateTranspose")) x = qo_unary(e->ws, QO_CONJUGATE, x);
  return qo_return(e, qo_transpose(e->ws, x, permutation));
}

// Transpose(x, [0, 1, ...]) -> x, and Transpose(Transpose(x, p), the inverse of p) -> x
static bool fold_transpose(MlirOperation op, const MlirAttribute *constants,
                           qo_folded *out_results) {
  MlirOperation inner = qo_match(qo_operand(op, 0), "tf.Transpose");
  qo_dims permutation, first;
  if (!qo_const_dims(qo_operand(op, 1), &permutation) || !qo_dims_is_permutation(permutation))
    return false;
  if (qo_dims_equal(permutation, qo_dims_range(0, permutation.count)))
    return qo_tf_fold_same_type(op, constants, out_results);
  return qo_const_dims(qo_operand(inner, 1), &first) &&
         qo_dims_equal(first, qo_dims_invert_permutation(permutation)) &&
         qo_tf_fold_to(op, qo_operand(inner, 0), out_results);
}

static bool evaluate_reverse(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims axes;
  if (!qo_input_dims(e, 1, &axes)) return false;
  return qo_tf_resolve_axes(&axes, x->shape.count, e->error) &&
         qo_return(e, qo_reverse(e->ws, x, axes));
}

//===--- With more elements -------------------------------------------------------------------===//

static bool evaluate_broadcast_to(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims shape;
  return qo_input_dims(e, 1, &shape) && qo_return(e, qo_broadcast_to(e->ws, qo_input(e, 0), shape));
}

static bool infer_tile(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims multiples;
  if (!qo_tf_partly_known_ints(qo_operand(op, 1), &multiples)) return true;
  qo_dims shape = qo_tf_operand_shape_or(op, 0, multiples.count);
  if (shape.count != multiples.count)
    return qo_fail(error, "needs one multiple for each axis of %s", qo_dims_format(shape).text);
  for (int64_t i = 0; i < shape.count; ++i)
    shape.at[i] = qo_dims_product(QO_DIMS(shape.at[i], multiples.at[i]));
  return qo_tf_set_shape(types, shape, error);
}

static bool evaluate_tile(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims multiples;
  return qo_input_dims(e, 1, &multiples) && qo_return(e, qo_tile(e->ws, qo_input(e, 0), multiples));
}

static bool fold_tile(MlirOperation op, const MlirAttribute *constants, qo_folded *out_results) {
  return qo_const_equals(qo_operand(op, 1), 1) && qo_tf_fold_same_type(op, constants, out_results);
}

static bool split_paddings(qo_dims pairs, int64_t rank, qo_window *out_edges, qo_error *error) {
  qo_window_set_padding(out_edges, pairs);
  for (int64_t i = 0; i < pairs.count; ++i)
    if (pairs.at[i] != QO_DYNAMIC && (pairs.at[i] < 0 || pairs.at[i] > INT32_MAX))
      return qo_fail(error, "cannot pad by %" PRId64, pairs.at[i]);
  return pairs.count == 2 * rank ||
         qo_fail(error, "needs two paddings for each of %" PRId64 " axes, not %s", rank,
                 qo_dims_format(pairs).text);
}

static bool infer_pad(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims pairs;
  qo_window edges;
  if (!qo_tf_partly_known_ints(qo_operand(op, 1), &pairs)) return true;
  qo_dims shape = qo_tf_operand_shape_or(op, 0, pairs.count / 2);
  if (!split_paddings(pairs, shape.count, &edges, error)) return false;
  for (int64_t i = 0; i < shape.count; ++i)
    shape.at[i] = qo_dims_sum(QO_DIMS(edges.low.at[i], shape.at[i], edges.high.at[i]));
  return qo_tf_set_shape(types, shape, error);
}

static bool evaluate_pad(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims pairs;
  qo_window edges;
  if (!qo_input_dims(e, 1, &pairs) || !split_paddings(pairs, x->shape.count, &edges, e->error))
    return false;
  if (qo_is(op, "tf.MirrorPad"))
    return qo_return(
        e, qo_mirror_pad(e->ws, x, edges.low, edges.high, qo_attr_is(op, "mode", "SYMMETRIC")));
  qo_tensor *value = e->inputs.count == 3 ? qo_input(e, 2) : qo_scalar_like(e->ws, x, 0);
  return qo_return(e, qo_pad(e->ws, x, value, edges.low, edges.high, QO_NO_DIMS));
}

#define TRANSPOSE(op_name, more_traits)                                                            \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .operands = QO_OPERANDS({"x", &qo_any_tensor}, {"perm", &qo_tf_integers}),                       \
  .results = QO_RESULTS({"y", &qo_any_tensor}), .infer = infer_transpose,                          \
  .evaluate = evaluate_transpose
#define PAD(op_name)                                                                               \
  .name = (op_name), .traits = QO_PURE, .results = QO_RESULTS({"output", &qo_any_tensor}),         \
  .infer = infer_pad, .evaluate = evaluate_pad

static const qo_value_def pad_operands[] = {
    {"input", &qo_any_tensor}, {"paddings", &qo_tf_integers}, {0}};

const qo_op_def qo_tf_reshape_ops[] = {
    {.name = "tf.Reshape",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"tensor", &qo_any_tensor}, {"shape", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .verify = verify_reshape,
     .infer = infer_reshape,
     .evaluate = evaluate_reshape,
     .fold = qo_tf_fold_same_static_type,
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {.name = "tf.ExpandDims",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"dim", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .infer = infer_expand_dims,
     .evaluate = evaluate_expand_dims,
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {.name = "tf.Squeeze",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"squeeze_dims", &qo_int_list_kind, QO_OPTIONAL, "[]"}),
     .infer = infer_squeeze,
     .evaluate = evaluate_squeeze,
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {TRANSPOSE("tf.Transpose", QO_TF_CHECKS_RESULTS), .fold = fold_transpose,
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {TRANSPOSE("tf.ConjugateTranspose", 0)},
    {.name = "tf.ReverseV2",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"tensor", &qo_any_tensor}, {"axis", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_reverse},
    {.name = "tf.BroadcastTo",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"shape", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .infer = qo_tf_infer_from_second_operand,
     .evaluate = evaluate_broadcast_to,
     .fold = qo_tf_fold_same_static_type,
     .description = QO_DESCRIBE(QO_ROLE_BROADCAST, .needs_floats = true)},
    {.name = "tf.Tile",
     .traits = QO_PURE | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"multiples", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .infer = infer_tile,
     .evaluate = evaluate_tile,
     .fold = fold_tile,
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {PAD("tf.Pad"), .operands = pad_operands,
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {PAD("tf.PadV2"),
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"paddings", &qo_tf_integers},
                             {"constant_values", &qo_any_tensor}),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {PAD("tf.MirrorPad"), .operands = pad_operands,
     .attrs = QO_INHERENT(
         {"mode", &qo_string_kind, QO_REQUIRED, NULL, QO_NAMES("REFLECT", "SYMMETRIC")}),
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {0},
};
