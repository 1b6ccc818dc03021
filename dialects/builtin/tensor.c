// Executing MLIR's tensor dialect, as far as it occurs around dynamic shapes.
#include "dialects/common/hooks.h"
#include "quant-opt/eval.h"

// The op's attribute `name`, with each dynamic entry taken from the operands from *next on.
static bool read_mixed(qo_eval *e, MlirOperation op, const char *name, int64_t *next,
                       qo_dims *out_values) {
  *out_values = qo_attr_dims(op, name);
  for (int64_t i = 0; i < out_values->count; ++i)
    if (out_values->at[i] == QO_DYNAMIC && !qo_input_int(e, (*next)++, &out_values->at[i]))
      return false;
  return true;
}

static bool evaluate_extract(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *x = qo_input(e, 0);
  for (int64_t i = 1; i < e->inputs.count; ++i) x = qo_take(e->ws, x, qo_input(e, i), 0, 0);
  return qo_return(e, x);
}

static bool evaluate_extract_slice(qo_eval *e, MlirOperation op) {
  qo_dims starts, sizes, strides;
  int64_t next = 1;
  if (!read_mixed(e, op, "static_offsets", &next, &starts) ||
      !read_mixed(e, op, "static_sizes", &next, &sizes) ||
      !read_mixed(e, op, "static_strides", &next, &strides))
    return false;
  // The result may lack axes whose static size is 1.
  qo_dims limits = starts, shape = QO_NO_DIMS, written = qo_attr_dims(op, "static_sizes");
  MlirType type = qo_result_type(op, 0);
  for (int64_t i = 0; i < sizes.count; ++i) {
    int64_t span = 0;
    if (sizes.at[i] < 0 ||
        (sizes.at[i] && __builtin_mul_overflow(sizes.at[i] - 1, strides.at[i], &span)) ||
        __builtin_add_overflow(span, starts.at[i], &span) ||
        __builtin_add_overflow(span,
                               !sizes.at[i]        ? 0
                               : strides.at[i] < 0 ? -1
                                                   : 1,
                               &limits.at[i]))
      return qo_eval_error(e, "the sizes %s are out of range", qo_dims_format(sizes).text);
    if (shape.count < qo_rank(type) && qo_dim(type, shape.count) == written.at[i])
      qo_dims_push(&shape, sizes.at[i]);
  }
  return qo_return(
      e, qo_reshape(e->ws, qo_slice(e->ws, qo_input(e, 0), starts, limits, strides), shape));
}

static bool evaluate_from_elements(qo_eval *e, MlirOperation op) {
  qo_dims shape = qo_shape(qo_result_type(op, 0));
  if (e->inputs.count == 0) return qo_return(e, qo_fill(e->ws, qo_output_dtype(e, 0), shape, 0));
  return qo_return(e, qo_reshape(e->ws, qo_stack_inputs(e, 0), shape));
}

static bool evaluate_splat(qo_eval *e, MlirOperation op) {
  qo_dims shape = qo_shape(qo_result_type(op, 0));
  for (int64_t i = 0, next = 1; i < shape.count; ++i)
    if (shape.at[i] == QO_DYNAMIC && !qo_input_int(e, next++, &shape.at[i])) return false;
  return qo_return(e, qo_broadcast_to(e->ws, qo_input(e, 0), shape));
}

static bool evaluate_concat(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_concat(e->ws, e->inputs.count, e->inputs.at, qo_attr_int(op, "dim")));
}

static bool evaluate_reshape(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims shape;
  return qo_input_dims(e, 1, &shape) && qo_return(e, qo_reshape(e->ws, qo_input(e, 0), shape));
}

static bool evaluate_expand_shape(qo_eval *e, MlirOperation op) {
  qo_dims shape;
  int64_t next = 1;
  return read_mixed(e, op, "static_output_shape", &next, &shape) &&
         qo_return(e, qo_reshape(e->ws, qo_input(e, 0), shape));
}

static bool evaluate_collapse_shape(qo_eval *e, MlirOperation op) {
  MlirAttribute groups = qo_attr(op, "reassociation");
  qo_dims shape = QO_NO_DIMS;
  for (int64_t i = 0; i < qo_list_size(groups); ++i) {
    qo_dims axes = qo_as_dims(qo_attr_at(groups, i));
    qo_dims_push(&shape, qo_dims_product(qo_dims_pick(qo_input(e, 0)->shape, axes)));
  }
  return qo_return(e, qo_reshape(e->ws, qo_input(e, 0), shape));
}

#define OP(mnemonic, hook)                                                                         \
  {.name = "tensor." mnemonic, .traits = QO_SEES_STORAGE, .evaluate = (hook)}

static const qo_op_def ops[] = {
    OP("cast", qo_evaluate_identity),
    OP("collapse_shape", evaluate_collapse_shape),
    OP("concat", evaluate_concat),
    OP("dim", qo_evaluate_dim),
    OP("expand_shape", evaluate_expand_shape),
    OP("extract", evaluate_extract),
    OP("extract_slice", evaluate_extract_slice),
    OP("from_elements", evaluate_from_elements),
    OP("rank", qo_evaluate_rank),
    OP("reshape", evaluate_reshape),
    OP("splat", evaluate_splat),
    {0},
};

const qo_dialect_def qo_tensor_dialect = {
    .name = "tensor",
    .op_tables = QO_OP_TABLES(ops),
    .is_foreign = true,
};
