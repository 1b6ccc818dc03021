// Patterns that take tfr's ops away wherever the builtin tensors behind them are known.
#include "dialects/tf/emit.h"
#include "dialects/tf_type/types.h"
#include "dialects/tfr/tfr.h"

static bool is_any_quantized(MlirType type) {
  return qo_is_quantized(type) ||
         qo_str_starts_with(qo_type_text(qo_element_type(type)), "!quant.");
}

// TF ops take a type that says more than the one that they had.
static bool admits_finer_type(MlirValue value) {
  QO_FOR_EACH_USER(user, value)
    if (!qo_in_dialect(user, "tf") && !qo_is(user, "tfr.cast")) return false;
  return true;
}

// cast(cast(x)) -> tf.Cast(tf.EnsureShape(x)), each where it is needed
// A quantized type stays behind its cast, since no TF op could give it.
static bool remove_tfr_cast_pair(qo_builder *b, MlirOperation cast) {
  MlirValue x = qo_tfr_unwrap(qo_operand(cast, 0));
  MlirType to = qo_result_type(cast, 0);
  if (QO_IS_NULL(x) || !qo_is_tensor(to)) return false;
  MlirType from = qo_type(x), shaped = qo_with_element_type(to, qo_element_type(from));
  if (is_any_quantized(from) || is_any_quantized(to) || is_any_quantized(qo_operand_type(cast, 0)))
    return qo_decline(b, "a type is quantized");
  if (!qo_shapes_compatible(from, to)) return qo_decline(b, "the shapes contradict each other");

  if (qo_has_rank(to) && !QO_SAME(from, shaped))
    x = qo_build(b, "tf.EnsureShape", shaped, QO_VALUES(x),
                 QO_ATTRS({"shape", qo_tf_shape_attr(to)}));
  if (!QO_SAME(shaped, to) || !admits_finer_type(qo_result(cast, 0)))
    x = qo_tf_cast_if_needed(b, x, to);
  return qo_replace(b, cast, x);
}

// get_shape(cast(x)) -> the shape of x
static bool resolve_tfr_shape(qo_builder *b, MlirOperation get_shape) {
  MlirValue x = qo_tfr_unwrap(qo_operand(get_shape, 0));
  if (QO_IS_NULL(x)) return false;
  MlirType type = qo_result_type(get_shape, 0);
  if (!qo_has_static_shape(qo_type(x)))
    return qo_replace(b, get_shape, qo_build(b, "shape.shape_of", type, QO_VALUES(x), QO_NO_ATTRS));
  qo_dims shape = qo_value_shape(x);
  MlirType list = qo_tensor_type(QO_DIMS(shape.count), mlirIndexTypeGet(b->context));
  return qo_replace(b, get_shape,
                    qo_build(b, "shape.const_shape", type, QO_NO_VALUES,
                             QO_ATTRS({"shape", qo_dense_ints_attr(list, shape.at)})));
}

// constant_tensor(constant) -> tf.Const
static bool resolve_tfr_constant_tensor(qo_builder *b, MlirOperation op) {
  MlirAttribute value = qo_tfr_constant_of(qo_operand(op, 0));
  if (QO_IS_NULL(value)) return false;
  MlirAttribute elements = qo_tfr_tensor_attr(b->arena, value);
  if (QO_IS_NULL(elements)) return qo_decline(b, "the attribute is not numbers of one type");

  MlirType type = qo_result_type(op, 0);
  MlirValue x = qo_tf_const(b, elements);
  if (qo_is_tensor(type) && !QO_SAME(qo_type(x), type)) x = qo_tfr_wrap(b, x);
  if (!QO_SAME(qo_type(x), type)) x = qo_build(b, "tfr.cast", type, QO_VALUES(x), QO_NO_ATTRS);
  return qo_replace(b, op, x);
}

const qo_pattern *const qo_tfr_patterns[] = {
    QO_PATTERN(remove_tfr_cast_pair, "tfr.cast"),
    QO_PATTERN(resolve_tfr_shape, "tfr.get_shape"),
    QO_PATTERN(resolve_tfr_constant_tensor, "tfr.constant_tensor"),
    NULL,
};
