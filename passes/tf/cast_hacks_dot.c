// Matrix products and Einsums of widened 8-bit integers become tf.XlaDotV2. Over n terms,
//   sum((x - zx) * (w - zw)) = sum(x * w) - (zw * sum(x) + zx * sum(w) - n * zx * zw)
#include "passes/tf/cast_hacks.h"

#include "dialects/tf/dimension_numbers.h"
#include "dialects/tf/emit.h"
#include "lib/tensor/equation.h"
#include "quant-opt/eval.h"
#include "quant-opt/func.h"

static bool match_product(qo_builder *b, MlirOperation op, qo_tf_factor out_factors[2]) {
  return qo_holds_signed(qo_result(op, 0), 32) && qo_tf_match_factors(b, op, out_factors);
}

static void skip_identity(qo_tf_factor *factor) {
  MlirValue source = qo_tf_skip_identities(factor->stored);
  if (QO_SAME(qo_type(source), qo_type(factor->stored))) factor->stored = source;
}

static MlirValue transpose(qo_builder *b, MlirValue x, qo_dims order, MlirType type) {
  return qo_build_folded(b, "tf.Const", "tf.Transpose", type,
                         QO_VALUES(x, qo_tf_const_vector(b, 32, order)), QO_NO_ATTRS);
}

static MlirValue build_dot(qo_builder *b, MlirValue x, MlirValue w, qo_contraction pairs,
                           MlirType type) {
  return qo_build(b, "tf.XlaDotV2", type, QO_VALUES(x, w),
                  QO_ATTRS({"dimension_numbers", qo_tf_xla_contraction_attr(b->context, pairs)},
                           {"precision_config", qo_string_attr(b->context, "")}));
}

// The formula's bracket. `shares` are its first two terms, each null if its zero point is 0.
// `axes` are those of the weights that are summed over.
static MlirValue build_offset(qo_builder *b, const qo_tf_factor factors[2],
                              const MlirValue shares[2], qo_dims axes) {
  if (QO_IS_NULL(shares[0])) return shares[1];
  if (QO_IS_NULL(shares[1])) return shares[0];
  MlirValue w = factors[1].stored;
  MlirValue overlap = qo_tf_i32(b, factors[0].zero_point * factors[1].zero_point);
  for (int64_t i = 0; i < axes.count; ++i) {
    int64_t size = qo_dim(qo_type(w), axes.at[i]);
    // As a vector of one it would give a scalar result an axis.
    bool is_scalar = qo_value_rank(shares[0]) == 0;
    MlirValue count =
        size != QO_DYNAMIC
            ? qo_tf_i32(b, size)
            : qo_tf_widen(b, qo_tf_size_at(b, qo_tf_shape_of(b, w, 64), axes.at[i], is_scalar));
    overlap = qo_build_binary(b, "tf.Mul", count, overlap);
  }
  return qo_build_binary(b, "tf.Sub", qo_build_binary(b, "tf.Add", shares[0], shares[1]), overlap);
}

//===--- Matrix products ----------------------------------------------------------------------===//

static qo_dims batch_of(MlirValue x) {
  return qo_dims_slice(qo_value_shape(x), 0, qo_value_rank(x) - 2);
}

static MlirType with_batch(MlirValue x, qo_dims batch) {
  MlirType type = qo_type(x);
  return qo_with_shape(type, qo_dims_concat(batch, QO_DIMS(qo_dim(type, -2), qo_dim(type, -1))));
}

static MlirValue slice_vector(qo_builder *b, MlirValue vector, int64_t start, int64_t count) {
  MlirValue begin = qo_tf_const_vector(b, 32, QO_DIMS(start));
  return qo_build(b, "tf.Slice", qo_with_shape(qo_type(vector), QO_DIMS(count)),
                  QO_VALUES(vector, begin, qo_tf_const_vector(b, 32, QO_DIMS(count))), QO_NO_ATTRS);
}

// The shapes of the two with their batch axes broadcast to `rank` axes, found at run time.
static void common_shapes(qo_builder *b, const MlirValue matrices[2], int64_t rank,
                          MlirValue out_shapes[2]) {
  MlirValue batches[2], tails[2];
  for (int64_t i = 0; i < 2; ++i) {
    MlirValue shape = qo_tf_shape_of(b, matrices[i], 64);
    batches[i] = slice_vector(b, shape, 0, batch_of(matrices[i]).count);
    tails[i] = slice_vector(b, shape, batch_of(matrices[i]).count, 2);
  }
  MlirType type = qo_type(tails[0]);
  MlirValue batch = qo_build(b, "tf.BroadcastArgs", qo_with_shape(type, QO_DIMS(rank)),
                             (qo_values){batches, 2}, QO_NO_ATTRS);
  for (int64_t i = 0; i < 2; ++i)
    out_shapes[i] = qo_build(b, "tf.Concat", qo_with_shape(type, QO_DIMS(rank + 2)),
                             QO_VALUES(qo_tf_i32(b, 0), batch, tails[i]), QO_NO_ATTRS);
}

// XLA does not broadcast batch axes.
static void broadcast_batches(qo_builder *b, MlirValue matrices[2], qo_dims batch) {
  if (qo_dims_are_static(batch) && qo_dims_equal(batch_of(matrices[0]), batch_of(matrices[1])))
    return;
  MlirValue shapes[2] = {0};
  if (!qo_has_static_shape(qo_type(matrices[0])) || !qo_has_static_shape(qo_type(matrices[1])))
    common_shapes(b, matrices, batch.count, shapes);
  for (int64_t i = 0; i < 2; ++i) {
    MlirType type = with_batch(matrices[i], batch);
    if (QO_IS_NULL(shapes[i])) shapes[i] = qo_tf_const_vector(b, 64, qo_shape(type));
    matrices[i] =
        qo_build(b, "tf.BroadcastTo", type, QO_VALUES(matrices[i], shapes[i]), QO_NO_ATTRS);
  }
}

// MatMul(Cast(x) - zx, Cast(w) - zw) -> XlaDotV2(x, w) - offset
static bool matmul_to_xla(qo_builder *b, MlirOperation op) {
  qo_tf_factor factors[2];
  qo_dims batch;
  if (!match_product(b, op, factors)) return false;
  if (qo_value_rank(factors[0].stored) < 2 || qo_value_rank(factors[1].stored) < 2 ||
      !qo_dims_broadcast(batch_of(factors[0].stored), batch_of(factors[1].stored), &batch))
    return qo_decline(b, "its operands are not matrices with batches that broadcast");

  bool is_plain = qo_is(op, "tf.MatMul");
  if (!is_plain) skip_identity(&factors[1]);
  const char *const *swaps =
      is_plain ? QO_NAMES("transpose_a", "transpose_b") : QO_NAMES("adj_x", "adj_y");
  MlirValue matrices[2], shares[2] = {0};
  for (int64_t i = 0; i < 2; ++i) {
    if (qo_attr_bool(op, swaps[i]))
      factors[i].stored = transpose(
          b, factors[i].stored, qo_dims_swap_last_two(qo_value_rank(factors[i].stored)), QO_INFER);
    matrices[i] = factors[i].stored;
  }
  broadcast_batches(b, matrices, batch);
  qo_dims batch_axes = qo_dims_range(0, batch.count);
  qo_contraction pairs = {.lhs_batching = batch_axes,
                          .rhs_batching = batch_axes,
                          .lhs_contracting = QO_DIMS(batch.count + 1),
                          .rhs_contracting = QO_DIMS(batch.count)};
  MlirValue products = build_dot(b, matrices[0], matrices[1], pairs, qo_result_type(op, 0));

  // The sums need no broadcast of their own, and so stay constant for constant weights.
  qo_dims axes[2];
  for (int64_t i = 0; i < 2; ++i) {
    axes[i] = QO_DIMS(qo_value_rank(factors[i].stored) - 1 - i);
    if (factors[1 - i].zero_point != 0)
      shares[i] = qo_tf_scaled_sums(b, factors[i].stored, axes[i], factors[1 - i].zero_point);
  }
  qo_tf_replace_with_difference(b, op, products, build_offset(b, factors, shares, axes[1]));
  return true;
}

//===--- Einsum -------------------------------------------------------------------------------===//

static bool is_contraction(const qo_equation *einsum, const qo_dims shapes[2]) {
  for (int64_t side = 0; side < 2; ++side) {
    for (int64_t axis = 0; axis < shapes[side].count; ++axis) {
      int64_t label = einsum->operands[side].at[axis], size = shapes[side].at[axis];
      int64_t other = qo_dims_find(einsum->operands[1 - side], label);
      if (other < 0 && !qo_dims_contains(einsum->result, label)) return false;
      bool may_broadcast = other >= 0 && label > 'z';
      if (may_broadcast && (size == QO_DYNAMIC || size != shapes[1 - side].at[other])) return false;
    }
  }
  return !qo_equation_has_diagonal(einsum);
}

// Each label gets the letter of its position in `all`.
static const char *spell(qo_arena *arena, qo_dims labels, qo_dims all) {
  char *text = QO_NEW(arena, char, labels.count + 1);
  for (int64_t i = 0; i < labels.count; ++i)
    text[i] = "abcdefghijklmnopqrstuvwxyzABCDEF"[qo_dims_find(all, labels.at[i])];
  return text;
}

// factor * the sums of operand `side` along `axes`, shaped to broadcast against the result.
static MlirValue einsum_share(qo_builder *b, const qo_equation *einsum, int64_t side, MlirValue x,
                              qo_dims axes, int64_t factor) {
  qo_dims own = einsum->operands[side], result = einsum->result;
  qo_dims foreign = QO_NO_DIMS, order = QO_NO_DIMS, shape = result;
  for (int64_t i = 0; i < result.count; ++i) {
    int64_t axis = qo_dims_find(own, result.at[i]);
    qo_dims_push(axis < 0 ? &foreign : &order, axis < 0 ? result.at[i] : axis);
    shape.at[i] = axis < 0 ? 1 : qo_dim(qo_type(x), axis);
  }
  MlirAttribute known = qo_tf_constant_sums(b, x, axes, factor);
  if (!QO_IS_NULL(known)) {
    qo_workspace *ws = qo_builder_workspace(b);
    qo_tensor *sums = qo_transpose(ws, qo_attr_tensor(ws, known), qo_dims_concat(order, axes));
    return qo_tf_const_tensor(b, qo_reshape(ws, sums, shape));
  }

  // A single 1 stands in for the other operand, and brings that one's axes along.
  MlirType i32 = qo_int_type(b->context, 32);
  qo_dims all = qo_dims_concat(own, foreign);
  MlirValue operands[2];
  const char *terms[2];
  operands[side] = qo_tf_widen(b, x);
  operands[1 - side] =
      qo_tf_const_splat(b, qo_tensor_type(qo_dims_filled(foreign.count, 1), i32), 1);
  terms[side] = spell(b->arena, own, all);
  terms[1 - side] = spell(b->arena, foreign, all);
  const char *equation =
      qo_arena_printf(b->arena, "%s,%s->%s", terms[0], terms[1], spell(b->arena, result, all));
  MlirValue sums =
      qo_build(b, "tf.Einsum", qo_tensor_type(shape, i32), (qo_values){operands, 2},
               QO_ATTRS({"equation", qo_string_attr(b->context, equation)},
                        {"__tf_quant_created_einsum", qo_bool_attr(b->context, true)}));
  return qo_build_binary(b, "tf.Mul", sums, qo_tf_i32(b, factor));
}

// Einsum(Cast(x) - zx, Cast(w) - zw) -> Transpose(XlaDotV2(x, w)) - offset
static bool einsum_to_xla(qo_builder *b, MlirOperation op) {
  qo_tf_factor factors[2];
  if (!match_product(b, op, factors)) return false;
  qo_dims shapes[] = {qo_value_shape(factors[0].stored), qo_value_shape(factors[1].stored)};
  qo_equation einsum;
  qo_error error;
  if (!qo_equation_parse(qo_attr_string(op, "equation"), 2, shapes, &einsum, &error))
    return qo_decline(b, "%s", error.message);
  if (!is_contraction(&einsum, shapes))
    return qo_decline(b, "it broadcasts, takes a diagonal or sums within one operand");

  skip_identity(&factors[0]);
  skip_identity(&factors[1]);
  qo_contraction pairs;
  qo_dims labels =
      qo_equation_contraction(einsum.operands[0], einsum.operands[1], einsum.result, &pairs);
  MlirType type = qo_result_type(op, 0), dot_type = type;
  bool is_in_order = qo_dims_equal(labels, einsum.result);
  if (!is_in_order)
    dot_type = qo_with_shape(
        type, qo_dims_pick(einsum.result_shape, qo_equation_positions(einsum.result, labels)));
  MlirValue products = build_dot(b, factors[0].stored, factors[1].stored, pairs, dot_type);
  if (!is_in_order)
    products = transpose(b, products, qo_equation_positions(labels, einsum.result), type);

  qo_dims axes[] = {pairs.lhs_contracting, pairs.rhs_contracting};
  MlirValue shares[2] = {0};
  for (int64_t i = 0; i < 2; ++i)
    if (factors[1 - i].zero_point != 0)
      shares[i] =
          einsum_share(b, &einsum, i, factors[i].stored, axes[i], factors[1 - i].zero_point);
  qo_tf_replace_with_difference(b, op, products, build_offset(b, factors, shares, axes[1]));
  return true;
}

const qo_pattern *const qo_tf_xla_dot_patterns[] = {
    QO_PATTERN(matmul_to_xla, "tf.MatMul", "tf.BatchMatMulV2"),
    QO_PATTERN(einsum_to_xla, "tf.Einsum"),
    NULL,
};
