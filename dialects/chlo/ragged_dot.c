// ragged_dot: a dot_general in which one axis of the lhs is cut into groups of given sizes.
//
// If that axis is free, each group of rows has its own slice of the rhs. If it is contracted, each
// group gives a product of its own. If it is a batching axis, the groups make no difference.
#include "dialects/chlo/ops.h"

const qo_attr_def qo_chlo_ragged_dot_row =
    QO_HLO_RECORD_ROW("chlo", "ragged_dot",
                      QO_HLO_FIELDS({"lhs_batching_dimensions", QO_HLO_LIST_FIELD},
                                    {"rhs_batching_dimensions", QO_HLO_LIST_FIELD},
                                    {"lhs_contracting_dimensions", QO_HLO_LIST_FIELD},
                                    {"rhs_contracting_dimensions", QO_HLO_LIST_FIELD},
                                    {"lhs_ragged_dimensions", QO_HLO_LIST_FIELD},
                                    {"rhs_group_dimensions", QO_HLO_LIST_FIELD}),
                      .omits_zeros = true);

typedef struct {
  qo_contraction axes; // For the rhs without its axis of groups.
  qo_dims ragged, groups;
  enum { FREE, CONTRACTED, BATCHED } mode;
  qo_dims outer; // The axes of the lhs along which the sizes of the groups may vary.
} ragged_product;

static qo_dims without_axis(qo_dims axes, int64_t dropped) {
  for (int64_t i = 0; i < axes.count; ++i) axes.at[i] -= axes.at[i] > dropped;
  return axes;
}

static ragged_product product_of(MlirOperation op) {
  MlirAttribute numbers = qo_attr(op, "ragged_dot_dimension_numbers");
  qo_dims lists[6];
  for (int64_t i = 0; i < QO_COUNT(lists); ++i)
    lists[i] = qo_as_dims(qo_attr_parameter(numbers, i));
  ragged_product product = {.axes = {.lhs_batching = lists[0],
                                     .rhs_batching = lists[1],
                                     .lhs_contracting = lists[2],
                                     .rhs_contracting = lists[3]},
                            .ragged = lists[4],
                            .groups = lists[5]};
  qo_contraction *axes = &product.axes;
  if (product.groups.count) {
    axes->rhs_batching = without_axis(axes->rhs_batching, product.groups.at[0]);
    axes->rhs_contracting = without_axis(axes->rhs_contracting, product.groups.at[0]);
  }
  int64_t ragged = product.ragged.at[0];
  product.mode = qo_dims_contains(axes->lhs_batching, ragged)      ? BATCHED
                 : qo_dims_contains(axes->lhs_contracting, ragged) ? CONTRACTED
                                                                   : FREE;
  qo_dims free = qo_dims_complement(qo_dims_concat(axes->lhs_batching, axes->lhs_contracting),
                                    qo_rank(qo_operand_type(op, 0)));
  qo_dims order =
      qo_dims_concat(axes->lhs_batching, product.mode == FREE ? free : axes->lhs_contracting);
  product.outer = qo_dims_slice(order, 0, qo_dims_find(order, ragged));
  return product;
}

static qo_dims one_group_shape(const ragged_product *product, qo_dims rhs) {
  return qo_dims_pick(rhs, qo_dims_complement(product->groups, rhs.count));
}

//===--- Constraints --------------------------------------------------------------------------===//

static bool infer_ragged_dot(MlirOperation op, MlirType *types, qo_error *error) {
  ragged_product product = product_of(op);
  qo_dims lhs = qo_hlo_operand_shape(op, 0), rhs = qo_hlo_operand_shape(op, 1);
  qo_dims sizes = qo_hlo_operand_shape(op, 2), shape;
  const char *ragged = "lhs_ragged_dimensions", *groups = "rhs_group_dimensions";
  if (!qo_hlo_check_count(ragged, product.ragged, 1, 0, error) ||
      !qo_hlo_check_axes(ragged, product.ragged, lhs.count, 0, error) ||
      !qo_hlo_check_count(groups, product.groups, product.mode == FREE, 0, error) ||
      !qo_hlo_check_axes(groups, product.groups, rhs.count, 0, error) ||
      !qo_hlo_contract_shapes(product.axes, lhs, one_group_shape(&product, rhs), &shape, error))
    return false;
  qo_dims expected = sizes.count == 1 ? QO_NO_DIMS : qo_dims_pick(lhs, product.outer);
  qo_dims_push(&expected, product.mode == FREE ? rhs.at[product.groups.at[0]] : QO_DYNAMIC);
  if (!qo_dims_compatible(sizes, expected))
    return qo_fail(error, "group_sizes must have the shape %s, not %s", QO_HLO_TEXT(expected),
                   QO_HLO_TEXT(sizes));
  if (product.mode == CONTRACTED) shape = qo_dims_concat(QO_DIMS(sizes.at[sizes.count - 1]), shape);
  types[0] = qo_tensor_type(shape, qo_element_type(types[0]));
  return qo_hlo_check_precisions(op, 0, error);
}

//===--- Evaluation ---------------------------------------------------------------------------===//

// The lhs with zeros outside of one group.
static qo_tensor *mask_group(qo_eval *e, const ragged_product *product, int64_t group) {
  qo_tensor *lhs = qo_input(e, 0), *sizes = qo_convert(e->ws, qo_input(e, 2), QO_I64);
  int64_t last = qo_input(e, 2)->shape.count - 1;
  qo_tensor *edges[2];
  for (int64_t i = 0; i < 2; ++i) {
    qo_tensor *edge =
        qo_reduce(e->ws, QO_ADD, qo_slice_axis(e->ws, sizes, last, 0, group + i), QO_DIMS(last));
    edges[i] = qo_broadcast_in_dim(e->ws, edge, lhs->shape, last ? product->outer : QO_NO_DIMS);
  }
  qo_tensor *position = qo_iota(e->ws, QO_I64, lhs->shape, product->ragged.at[0]);
  qo_tensor *is_inside = qo_binary(e->ws, QO_AND, qo_compare(e->ws, QO_GE, position, edges[0]),
                                   qo_compare(e->ws, QO_LT, position, edges[1]));
  return qo_select(e->ws, is_inside, lhs, qo_scalar_like(e->ws, lhs, 0));
}

static bool evaluate_ragged_dot(qo_eval *e, MlirOperation op) {
  ragged_product product = product_of(op);
  qo_tensor *lhs = qo_input(e, 0), *rhs = qo_input(e, 1), *sizes = qo_input(e, 2);
  qo_dtype dtype = qo_output_dtype(e, 0);
  if (product.mode == BATCHED)
    return qo_return(e, qo_dot_general(e->ws, lhs, rhs, &product.axes, dtype));

  int64_t count = sizes->shape.at[sizes->shape.count - 1];
  qo_dims shape, slice_shape = one_group_shape(&product, rhs->shape);
  if (!qo_hlo_contract_shapes(product.axes, lhs->shape, slice_shape, &shape, e->error))
    return false;
  qo_dims stacked = qo_dims_concat(QO_DIMS(1), shape), none = qo_dims_concat(QO_DIMS(0), shape);
  qo_scope scope = qo_scope_begin(e->ws);
  qo_tensor *result = qo_fill(e->ws, dtype, product.mode == FREE ? shape : none, 0);
  for (int64_t group = 0; group < count && result; ++group) {
    qo_tensor *slice = rhs;
    if (product.mode == FREE)
      slice = qo_reshape(e->ws, qo_slice_axis(e->ws, rhs, product.groups.at[0], group, group + 1),
                         slice_shape);
    qo_tensor *part =
        qo_dot_general(e->ws, mask_group(e, &product, group), slice, &product.axes, dtype);
    result =
        product.mode == FREE
            ? qo_add(e->ws, result, part)
            : qo_concat(e->ws, 2, (qo_tensor *[]){result, qo_reshape(e->ws, part, stacked)}, 0);
    qo_scope_keep(e->ws, scope, 1, &result);
  }
  return qo_return(e, result);
}

//===--- Rows ---------------------------------------------------------------------------------===//

QO_HLO_DEFINE_ROW_KIND(ragged_dot_kind, qo_chlo_ragged_dot_row, "a #chlo.ragged_dot");

const qo_op_def qo_chlo_ragged_dot_ops[] = {
    {"chlo.ragged_dot", QO_PURE,
     QO_OPERANDS({"lhs", &qo_hlo_any_tensor}, {"rhs", &qo_hlo_any_tensor},
                 {"group_sizes", &qo_hlo_integers}),
     QO_HLO_RESULT(qo_hlo_any_tensor),
     QO_INHERENT({"ragged_dot_dimension_numbers", &ragged_dot_kind},
                 {"precision_config", &qo_array_kind, QO_OPTIONAL}),
     .infer = infer_ragged_dot, .evaluate = evaluate_ragged_dot},
    {0},
};
