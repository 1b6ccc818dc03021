#include "passes/quantize/plan.h"

#include "passes/quantize/weighted_op.h"
#include "passes/spelling/arithmetic.h"
#include "passes/spelling/calls.h"
#include "passes/spelling/pairs.h"
#include "quant-opt/eval.h"

#include <inttypes.h>

// An array with the float constant of each operand that was repaired, and a unit for the others.
#define FLOAT_OPERANDS_ATTR "tf_quant.float_operands"

#define PRECISION_ATTR "tf_quant.precision"

bool qo_check_precision(qo_precision p, qo_error *error) {
  if (!qo_dims_contains(QO_DIMS(4, 8, 16), p.weight_bits))
    return qo_fail(error, "weights can have 4, 8 or 16 bits, but not %" PRId64, p.weight_bits);
  if (!qo_dims_contains(QO_DIMS(8, 16), p.activation_bits))
    return qo_fail(error, "activations can have 8 or 16 bits, but not %" PRId64, p.activation_bits);
  return p.block_size >= 0 || qo_fail(error, "a block cannot have the size %" PRId64, p.block_size);
}

qo_precision qo_precision_of(MlirOperation call) {
  qo_dims set = qo_as_dims(qo_attr(call, PRECISION_ATTR));
  qo_precision precision = {set.at[0], set.at[1], set.at[2]};
  return set.count == 3 && qo_check_precision(precision, &(qo_error){0}) ? precision
                                                                         : QO_USUAL_PRECISION;
}

void qo_set_precision(qo_builder *b, MlirOperation call, qo_precision p) {
  bool is_usual = p.weight_bits == 8 && p.activation_bits == 8 && p.block_size == 0;
  qo_set_attr(
      b, call, PRECISION_ATTR,
      is_usual ? (MlirAttribute){0}
               : qo_dims_attr(b->context, QO_DIMS(p.weight_bits, p.activation_bits, p.block_size)));
}

static MlirAttribute saved_operand(MlirOperation call, int64_t index) {
  MlirAttribute saved = qo_attr_at(qo_attr(call, FLOAT_OPERANDS_ATTR), index);
  return !QO_IS_NULL(saved) && mlirAttributeIsADenseElements(saved) ? saved : (MlirAttribute){0};
}

static MlirAttribute float_constant(MlirOperation call, int64_t index) {
  MlirAttribute saved = saved_operand(call, index);
  return QO_IS_NULL(saved) ? qo_constant(qo_operand(call, index)) : saved;
}

static void set_constant(qo_builder *b, MlirOperation call, int64_t index, qo_tensor *values) {
  qo_position position = qo_position_get(b);
  MlirOperation old = qo_def(qo_skip_pair(qo_operand(call, index)));
  qo_insert_before(b, call);
  qo_set_operand(b, call, index, qo_spell_constant(b, old, values));
  qo_position_set(b, position);
}

// A null `value` forgets it.
static void save_operand(qo_builder *b, MlirOperation call, int64_t index, MlirAttribute value) {
  int64_t count = qo_operand_count(call);
  MlirAttribute *saved = QO_NEW(b->arena, MlirAttribute, count);
  bool has_any = false;
  for (int64_t i = 0; i < count; ++i) {
    saved[i] = i == index ? value : saved_operand(call, i);
    has_any |= !QO_IS_NULL(saved[i]);
    if (QO_IS_NULL(saved[i])) saved[i] = mlirUnitAttrGet(b->context);
  }
  qo_set_attr(b, call, FLOAT_OPERANDS_ATTR,
              has_any ? qo_array_attr(b->context, saved, count) : (MlirAttribute){0});
}

void qo_repair_operand(qo_builder *b, MlirOperation call, int64_t index, qo_tensor *values) {
  save_operand(b, call, index, float_constant(call, index));
  MlirOperation old = qo_def(qo_operand(call, index));
  set_constant(b, call, index, values);
  qo_erase_if_dead(b, old);
}

bool qo_is_repaired(MlirOperation call, int64_t index) {
  return !QO_IS_NULL(saved_operand(call, index));
}

qo_tensor *qo_float_operand(qo_workspace *ws, MlirOperation call, int64_t index) {
  MlirAttribute constant = float_constant(call, index);
  return QO_IS_NULL(constant) ? NULL : qo_attr_tensor(ws, constant);
}

void qo_restore_float_operand(qo_builder *b, MlirOperation call, int64_t index) {
  if (!qo_is_repaired(call, index)) return;
  qo_workspace *ws = qo_builder_workspace(b);
  // A filter may have been given another shape meanwhile.
  qo_tensor *values =
      qo_reshape(ws, qo_float_operand(ws, call, index), qo_shape(qo_operand_type(call, index)));
  if (values) set_constant(b, call, index, values);
  save_operand(b, call, index, (MlirAttribute){0});
}

void qo_restore_float_operands(qo_builder *b, MlirOperation call) {
  qo_set_attr(b, call, QO_FLOAT_RESULT_ATTR, (MlirAttribute){0});
  qo_set_attr(b, call, QO_ERROR_SHARE_ATTR, (MlirAttribute){0});
  qo_set_precision(b, call, QO_USUAL_PRECISION);
  for (int64_t i = 0; i < qo_operand_count(call); ++i) qo_restore_float_operand(b, call, i);
}

MlirOperation qo_clone_float_model(MlirOperation module) {
  MlirOperation copy = mlirOperationClone(module);
  qo_builder *b = qo_builder_create(qo_context(module));
  qo_ops ops = qo_collect(b->arena, copy, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    if (qo_is_layer_site(ops.at[i])) {
      qo_insert_before(b, ops.at[i]);
      qo_restore_float_operands(b, ops.at[i]);
    } else if (qo_is(ops.at[i], QO_STATS)) {
      qo_replace(b, ops.at[i], qo_operand(ops.at[i], 0));
    }
  }
  ops = qo_collect(b->arena, copy, NULL);
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_is_constant_op(ops.at[i])) qo_erase_if_dead(b, ops.at[i]);
  qo_builder_destroy(b);
  return copy;
}
