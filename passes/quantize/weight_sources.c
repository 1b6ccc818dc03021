#include "passes/quantize/weight_sources.h"

#include "passes/spelling/pairs.h"
#include "quant-opt/description.h"
#include "quant-opt/eval.h"
#include "quant-opt/func.h"

// Keeps the search from walking up a whole model when the weights are an activation.
enum { MAX_MOVES = 8 };

MlirValue qo_stack_of(MlirValue weights) {
  bool is_picked = false;
  for (int64_t step = 0; step <= MAX_MOVES && !QO_IS_NULL(weights); ++step) {
    MlirOperation op = qo_def(weights);
    if (!qo_is_float(qo_type(weights))) break;
    if (qo_is_constant_op(op)) return is_picked ? weights : (MlirValue){0};
    qo_role role = qo_role_of(op);
    if ((role != QO_ROLE_MOVE && role != QO_ROLE_COPY) || qo_result_count(op) != 1) break;
    for (int64_t i = 1; i < qo_operand_count(op); ++i) {
      if (!qo_is_integer(qo_operand_type(op, i))) return (MlirValue){0};
      is_picked |= !qo_is_constant_op(qo_def(qo_operand(op, i)));
    }
    weights = qo_operand(op, 0);
  }
  return (MlirValue){0};
}

bool qo_is_stored_weights(MlirValue value) {
  return qo_is_constant_op(qo_def(qo_skip_pair(value))) || !QO_IS_NULL(qo_stack_of(value));
}

bool qo_has_weights_first(MlirOperation product) {
  return qo_operand_count(product) == 2 && qo_is_float(qo_result_type(product, 0)) &&
         qo_is_stored_weights(qo_operand(product, 0)) &&
         !qo_is_stored_weights(qo_operand(product, 1));
}

//===--- Transposed copies --------------------------------------------------------------------===//

// Null unless it is a readable matrix of floats, outside of all regions of `func`.
static MlirValue matrix_of(MlirOperation op, MlirOperation func) {
  qo_description is = qo_describe(op);
  MlirValue w = qo_operand(op, is.weights);
  bool is_matrix = qo_role_has_weights(is.role) && !QO_IS_NULL(qo_constant(w)) &&
                   qo_is_float(qo_type(w)) && qo_rank(qo_type(w)) == 2 &&
                   qo_element_count(qo_type(w)) > 1 && QO_SAME(qo_parent(qo_def(w)), func);
  return is_matrix ? w : (MlirValue){0};
}

// The same for a matrix and its transpose, and different for nearly any other.
static const char *key_of(qo_builder *b, MlirValue matrix) {
  MlirAttribute elements = qo_constant(matrix);
  int64_t count = qo_element_count(qo_type(matrix));
  const char *key = qo_arena_printf(b->arena, "%a %a %a", (double)count, qo_float_at(elements, 0),
                                    qo_float_at(elements, count - 1));
  return qo_intern(b->context, qo_ref(key));
}

static bool is_transpose_of(qo_builder *b, MlirValue matrix, MlirValue other) {
  qo_workspace *ws = qo_builder_workspace(b);
  if (QO_SAME(qo_constant(matrix), qo_constant(other))) return false;
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *transposed = qo_transpose(ws, qo_const_tensor(b, other), QO_DIMS(1, 0));
  bool is_same = QO_SAME(qo_tensor_attr(b->context, transposed), qo_constant(matrix));
  qo_scope_end(ws, scope);
  return is_same;
}

void qo_share_transposed_weights(qo_builder *b, MlirOperation func, qo_flip_weights *flip) {
  qo_ops ops = qo_collect(b->arena, func, NULL);
  qo_map firsts = {0};
  // Tables go first, since only a product can be flipped.
  const qo_role roles[] = {QO_ROLE_LOOKUP, QO_ROLE_WEIGHTED};
  for (const qo_role *role = roles; role < roles + QO_COUNT(roles); ++role)
    for (const MlirOperation *op = ops.at; op < ops.at + ops.count; ++op) {
      MlirValue matrix = qo_role_of(*op) == *role ? matrix_of(*op, func) : (MlirValue){0};
      if (QO_IS_NULL(matrix)) continue;
      const char *key = key_of(b, matrix);
      MlirValue first = {qo_map_get(&firsts, key)};
      if (QO_IS_NULL(first)) {
        qo_map_set(b->arena, &firsts, key, (void *)matrix.ptr);
      } else if (*role == QO_ROLE_WEIGHTED && is_transpose_of(b, matrix, first) && flip(b, *op)) {
        qo_insert_at_start(b, qo_block(func, 0));
        if (!QO_SAME(qo_first_op(qo_block(func, 0)), qo_def(first))) qo_move_here(b, qo_def(first));
        qo_set_operand(b, *op, qo_describe(*op).weights, first);
      }
    }
}
