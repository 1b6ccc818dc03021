// Executing MLIR's shape dialect. A shape is a vector of i64 and a size a scalar. A constraint that
// does not hold ends the run, so a witness needs no value.
#include "dialects/common/hooks.h"
#include "quant-opt/description.h"
#include "quant-opt/eval.h"

static bool return_shape(qo_eval *e, qo_dims shape) {
  return qo_return(e, qo_tensor_from_dims(e->ws, QO_I64, shape));
}

static bool evaluate_const_shape(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_attr_tensor(e->ws, qo_attr(op, "shape")));
}

static bool evaluate_shape_of(qo_eval *e, MlirOperation op QO_UNUSED) {
  return return_shape(e, qo_input(e, 0)->shape);
}

static bool evaluate_rank(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_scalar_int(e->ws, QO_I64, qo_input(e, 0)->count));
}

static bool evaluate_num_elements(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_reduce(e->ws, QO_MULTIPLY, qo_input(e, 0), QO_DIMS(0)));
}

static bool evaluate_get_extent(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_take(e->ws, qo_input(e, 0), qo_input(e, 1), 0, 0));
}

// Of shapes or of sizes.
static bool evaluate_concat(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims all;
  return qo_join_input_dims(e, 0, &all) && return_shape(e, all);
}

static bool evaluate_arithmetic(qo_eval *e, MlirOperation op) {
  qo_binary_op kind = qo_is(op, "shape.add")   ? QO_ADD
                      : qo_is(op, "shape.mul") ? QO_MULTIPLY
                                               : QO_FLOOR_DIVIDE;
  return qo_return(e, qo_binary(e->ws, kind, qo_input(e, 0), qo_input(e, 1)));
}

static bool join_shapes(qo_eval *e, bool broadcasts, qo_dims *out_shape) {
  *out_shape = QO_NO_DIMS;
  for (int64_t i = 0; i < e->inputs.count; ++i) {
    qo_dims shape;
    if (!qo_input_dims(e, i, &shape)) return false;
    if (i == 0) *out_shape = shape;
    if (broadcasts ? !qo_dims_broadcast(*out_shape, shape, out_shape)
                   : !qo_dims_equal(*out_shape, shape))
      return qo_eval_error(e, "the shapes %s and %s %s", qo_dims_format(*out_shape).text,
                           qo_dims_format(shape).text, broadcasts ? "do not broadcast" : "differ");
  }
  return true;
}

static bool evaluate_broadcast(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_dims shape;
  return join_shapes(e, true, &shape) && return_shape(e, shape);
}

static bool evaluate_constraint(qo_eval *e, MlirOperation op) {
  qo_dims shape;
  return join_shapes(e, qo_is(op, "shape.cstr_broadcastable"), &shape);
}

static bool evaluate_require(qo_eval *e, MlirOperation op) {
  return qo_is_true(qo_input(e, 0)) || qo_eval_error(e, "%s", qo_attr_string(op, "msg"));
}

static bool evaluate_witness(qo_eval *e, MlirOperation op) {
  return !qo_is(op, "shape.const_witness") || qo_attr_bool(op, "passing") ||
         qo_eval_error(e, "the constraint does not hold");
}

#define OP(mnemonic, hook)                                                                         \
  {.name = "shape." mnemonic, .traits = QO_SEES_STORAGE, .evaluate = (hook)}

static const qo_op_def ops[] = {
    OP("add", evaluate_arithmetic),
    OP("assuming", qo_evaluate_region),
    OP("assuming_all", evaluate_witness),
    OP("broadcast", evaluate_broadcast),
    OP("concat", evaluate_concat),
    OP("const_shape", evaluate_const_shape),
    OP("const_witness", evaluate_witness),
    OP("cstr_broadcastable", evaluate_constraint),
    OP("cstr_eq", evaluate_constraint),
    OP("cstr_require", evaluate_require),
    OP("dim", qo_evaluate_dim),
    OP("div", evaluate_arithmetic),
    OP("from_extent_tensor", qo_evaluate_identity),
    OP("from_extents", evaluate_concat),
    OP("get_extent", evaluate_get_extent),
    OP("index_to_size", qo_evaluate_identity),
    OP("mul", evaluate_arithmetic),
    OP("num_elements", evaluate_num_elements),
    OP("rank", evaluate_rank),
    {.name = "shape.shape_of",
     .traits = QO_SEES_STORAGE,
     .evaluate = evaluate_shape_of,
     .description = QO_DESCRIBE(QO_ROLE_SHAPE, .needs_floats = true)},
    OP("size_to_index", qo_evaluate_identity),
    OP("to_extent_tensor", qo_evaluate_identity),
    {0},
};

const qo_dialect_def qo_shape_dialect = {
    .name = "shape",
    .op_tables = QO_OP_TABLES(ops),
    .is_foreign = true,
};
