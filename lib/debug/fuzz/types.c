// Mutations of shapes and element types.
#include "lib/debug/fuzz/mutate.h"
#include "lib/ir/validity.h"
#include "quant-opt/func.h"

// A mutant may be no larger than this or its seed.
enum { MOST_ELEMENTS = 1 << 16 };

static bool set_type(qo_mutation *m, MlirValue value, MlirType type) {
  MlirType old = qo_type(value);
  if (QO_SAME(type, old) || qo_element_count(type) > QO_MAX(MOST_ELEMENTS, qo_element_count(old)))
    return false;
  if (qo_is_constant_op(qo_def(value))) return qo_retype_constant(m, qo_def(value), type);
  qo_set_type(m->b, value, type);
  return true;
}

static MlirType choose_type(qo_mutation *m) {
  MlirValue value = qo_choose_value(m, m->values);
  return QO_IS_NULL(value) ? mlirNoneTypeGet(m->b->context) : qo_type(value);
}

//===--- Shapes -------------------------------------------------------------------------------===//

// A size that the module has elsewhere makes two axes look alike.
static int64_t other_size(qo_mutation *m, int64_t size) {
  qo_dims elsewhere = qo_shape(choose_type(m));
  int64_t known = size == QO_DYNAMIC ? 2 : size;
  int64_t borrowed = elsewhere.count ? elsewhere.at[qo_choose(m, elsewhere.count)] : 3;
  const int64_t sizes[] = {1,         1,        2,        known + 1, QO_MAX(known - 1, 1),
                           2 * known, borrowed, borrowed, QO_DYNAMIC};
  return sizes[qo_choose(m, QO_COUNT(sizes))];
}

static qo_dims other_shape(qo_mutation *m, qo_dims shape) {
  enum { RESIZE, RESIZE_TOO, ADD_AXIS, APPEND_AXIS, DROP_AXIS, SWAP_AXES, BORROW, KIND_COUNT };
  int64_t kind = qo_choose(m, KIND_COUNT);
  if (kind == BORROW) return qo_shape(choose_type(m));
  if (shape.count >= QO_MAX_RANK) return shape;
  if (kind == APPEND_AXIS) return qo_dims_insert(shape, shape.count, 1);
  if (kind == ADD_AXIS || shape.count == 0)
    return qo_dims_insert(shape, qo_choose(m, shape.count + 1), other_size(m, 1));
  int64_t axis = qo_choose(m, shape.count), size = shape.at[axis];
  if (kind == DROP_AXIS) return qo_dims_pick(shape, qo_dims_complement(QO_DIMS(axis), shape.count));
  int64_t other = qo_choose(m, shape.count);
  shape.at[axis] = kind == SWAP_AXES ? shape.at[other] : other_size(m, size);
  if (kind == SWAP_AXES) shape.at[other] = size;
  return shape;
}

bool qo_mutate_one_shape(qo_mutation *m) {
  MlirValue value = qo_choose_value(m, m->sources);
  if (QO_IS_NULL(value)) return false;
  MlirType type = qo_type(value);
  return set_type(m, value, qo_with_shape(type, other_shape(m, qo_shape(type))));
}

bool qo_mutate_shape_everywhere(qo_mutation *m) {
  MlirType like = choose_type(m);
  if (!qo_has_rank(like)) return false;
  qo_dims shape = other_shape(m, qo_shape(like));
  bool has_changed = false;
  for (int64_t i = 0; i < m->values.count; ++i) {
    MlirType type = qo_type(m->values.at[i]);
    if (qo_has_rank(type) && qo_dims_equal(qo_shape(type), qo_shape(like)))
      has_changed |= set_type(m, m->values.at[i], qo_with_shape(type, shape));
  }
  return has_changed;
}

// Lists of integers are mostly axes and paddings, whose length is no size.
bool qo_mutate_size_everywhere(qo_mutation *m) {
  qo_dims like = qo_shape(choose_type(m));
  if (like.count == 0) return false;
  int64_t from = like.at[qo_choose(m, like.count)], to = other_size(m, from);
  bool has_changed = false;
  for (int64_t i = 0; i < m->values.count; ++i) {
    MlirValue value = m->values.at[i];
    qo_dims shape = qo_shape(qo_type(value)), list;
    if (shape.count == 0 || (qo_bit_width(qo_type(value)) >= 32 && qo_const_dims(value, &list)))
      continue;
    for (int64_t axis = 0; axis < shape.count; ++axis)
      if (shape.at[axis] == from) shape.at[axis] = to;
    has_changed |= set_type(m, value, qo_with_shape(qo_type(value), shape));
  }
  return has_changed;
}

//===--- Elements -----------------------------------------------------------------------------===//

static MlirType other_quantization(qo_mutation *m, MlirType type) {
  enum { MOVE_ZERO, CENTER_ZERO, RESCALE, NARROW, KIND_COUNT };
  int64_t kind = qo_choose(m, KIND_COUNT), step = 1 + qo_choose(m, 9);
  qo_quantization q = qo_quantization_of(m->b->arena, type);
  double *scales = QO_NEW(m->b->arena, double, q.count);
  int64_t *zero_points = QO_NEW(m->b->arena, int64_t, q.count);
  if (kind == NARROW && q.storage_min + 1 < q.storage_max) q.storage_min++;
  for (int64_t i = 0; i < q.count; ++i) {
    scales[i] = q.scales[i] * (kind == RESCALE ? 0.35 * (double)step : 1);
    int64_t zero = kind == CENTER_ZERO ? 0 : q.zero_points[i] + (kind == MOVE_ZERO ? step : 0);
    zero_points[i] = QO_MIN(QO_MAX(zero, q.storage_min), q.storage_max);
  }
  q.scales = scales;
  q.zero_points = zero_points;
  return qo_quantized_type(type, q);
}

bool qo_mutate_element_type(qo_mutation *m) {
  static const qo_dtype dtypes[] = {QO_F32, QO_F16, QO_BF16, QO_F64, QO_I8,
                                    QO_I32, QO_I64, QO_U8,   QO_U32};
  MlirType from = qo_element_type(choose_type(m));
  MlirType to = qo_is_quantized(from)
                    ? other_quantization(m, from)
                    : qo_dtype_type(m->b->context, dtypes[qo_choose(m, QO_COUNT(dtypes))]);
  // One quantized value alone, since patterns often take two types to be the same.
  int64_t only = qo_is_quantized(from) && qo_choose(m, 2) ? qo_choose(m, m->values.count) : -1;
  bool has_changed = false;
  for (int64_t i = 0; i < m->values.count; ++i) {
    MlirValue value = m->values.at[i];
    if ((only < 0 || only == i) && QO_SAME(qo_element_type(qo_type(value)), from))
      has_changed |= set_type(m, value, qo_with_element_type(qo_type(value), to));
  }
  return has_changed;
}

//===--- Repair -------------------------------------------------------------------------------===//

static void infer_results(qo_mutation *m, MlirOperation op, const qo_op_def *row) {
  int64_t count = qo_result_count(op);
  MlirType *types = QO_NEW(m->b->arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) types[i] = qo_result_type(op, i);
  qo_error error;
  if (!row->infer(op, types, &error)) return;
  for (int64_t i = 0; i < count; ++i) qo_set_type(m->b, qo_result(op, i), types[i]);
}

// An `infer` hook may count on operands and attributes of the kinds that its row lists.
void qo_repair_types(qo_mutation *m) {
  for (int64_t i = 0; i < m->ops.count; ++i) {
    MlirOperation op = m->ops.at[i];
    const qo_op_def *row = qo_row(op);
    if (row && row->infer && !qo_is_constant_op(op) && qo_fits_row(op, row))
      infer_results(m, op, row);
  }
  QO_FOR_EACH_OP(func, qo_block(m->module, 0)) {
    if (qo_is(func, "func.func") && qo_is(qo_last_op(qo_block(func, 0)), "func.return"))
      qo_func_update_type(m->b, func);
  }
}
