// Ops that all processes of a group run together. A module runs as the only process, so of these
// only its ids can be evaluated.
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "dialects/stablehlo/mesh.h"

//===--- Groups -------------------------------------------------------------------------------===//

static bool holds_groups(MlirAttribute attr) {
  return qo_hlo_table_kind.holds(attr) || qo_attr_row(attr) == &qo_hlo_mesh_groups_row;
}
static const qo_attr_kind groups_kind = {"a table of 64-bit ids, or axes of a mesh", holds_groups};

// Such groups are regular by construction.
static bool has_mesh_groups(MlirOperation op) {
  return qo_attr_row(qo_attr(op, "replica_groups")) == &qo_hlo_mesh_groups_row;
}

static qo_dims table_shape(MlirAttribute table) { return qo_shape(mlirAttributeGetType(table)); }

// The first id that occurs twice in every `step`-th entry from `first` on, or -1. Negative ids
// do not count.
static int64_t repeated_id(MlirAttribute table, int64_t first, int64_t step) {
  QO_SCRATCH(arena);
  qo_map seen = {0};
  int64_t repeated = -1, count = qo_list_size(table);
  // A splat can be of any size, and two of its rows tell all.
  if (mlirDenseElementsAttrIsSplat(table)) count = QO_MIN(count, 2 * step);
  for (int64_t i = first; i < count && repeated < 0; i += step) {
    int64_t id = qo_int_at(table, i);
    const void *key = qo_i64_attr(mlirAttributeGetContext(table), id).ptr;
    if (id >= 0 && qo_map_get(&seen, key)) repeated = id;
    qo_map_add(&arena, &seen, key);
  }
  return repeated;
}

static bool check_distinct_groups(MlirOperation op, int rule, qo_error *error) {
  MlirAttribute groups = qo_attr(op, "replica_groups");
  if (table_shape(groups).count != 2)
    return qo_fail(error, "replica_groups must have a row for each group, not the shape %s",
                   QO_HLO_TEXT(table_shape(groups)));
  int64_t id = repeated_id(groups, 0, 1);
  return id < 0 || qo_hlo_violates(error, rule, "replica_groups holds %" PRId64 " twice", id);
}

// The ids are distinct (`rule`) and leave no gap (`rule + 2`). Where groups may differ in size, -1
// fills up the shorter ones.
static bool check_groups(MlirOperation op, bool may_be_ragged, int rule, qo_error *error) {
  if (has_mesh_groups(op)) return true;
  if (!check_distinct_groups(op, rule, error)) return false;
  MlirAttribute groups = qo_attr(op, "replica_groups");
  int64_t members = 0, highest = -1;
  int64_t count =
      QO_MIN(qo_list_size(groups), mlirDenseElementsAttrIsSplat(groups) ? 1 : INT64_MAX);
  for (int64_t i = 0; i < count; ++i) {
    int64_t id = qo_int_at(groups, i);
    if (id < (may_be_ragged ? -1 : 0))
      return qo_hlo_violates(error, rule + 2, "replica_groups holds the id %" PRId64, id);
    members += id >= 0;
    highest = QO_MAX(highest, id);
  }
  if (highest >= members)
    return qo_hlo_violates(error, rule + 2,
                           "replica_groups has %" PRId64 " members, so %" PRId64 " is no id of one",
                           members, highest);
  if (!qo_has_attr(op, "use_global_device_ids")) return true;
  if (!count) return qo_fail(error, "with use_global_device_ids, replica_groups must not be empty");
  return qo_hlo_as_channel(qo_attr(op, "channel_handle")).handle > 0 ||
         qo_hlo_violates(error, rule + 3, "use_global_device_ids needs a positive channel handle");
}

//===--- Constraints --------------------------------------------------------------------------===//

static bool check_result_count(MlirOperation op, int64_t count, qo_error *error) {
  return (count > 0 && qo_result_count(op) == count) ||
         qo_fail(error, "needs one or more operands with data, and a result for each");
}

// `whole` consists of tensors like `part`, joined along the axis that the attribute `name` gives.
static bool check_parts(MlirOperation op, const char *name, MlirType whole, MlirType part,
                        int axis_rule, int shape_rule, qo_error *error) {
  int64_t axis = qo_attr_int(op, name);
  if (!qo_hlo_check_axes(name, QO_DIMS(axis), qo_rank(part), axis_rule, error)) return false;
  qo_dims shape = qo_shape(part);
  int64_t size = shape.at[axis], total = qo_dim(whole, axis);
  shape.at[axis] = QO_DYNAMIC;
  bool divides =
      size != 0 && total != 0 && (size == QO_DYNAMIC || total == QO_DYNAMIC || total % size == 0);
  return (divides && qo_dims_compatible(shape, qo_shape(whole))) ||
         qo_hlo_violates(error, shape_rule, "%s does not split into %s along axis %" PRId64,
                         qo_type_text(whole), qo_type_text(part), axis);
}

static bool check_all_gather(MlirOperation op, qo_error *error) {
  if (!check_result_count(op, qo_operand_count(op), error)) return false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (!check_parts(op, "all_gather_dim", qo_result_type(op, i), qo_operand_type(op, i), 1, 6,
                     error))
      return false;
  return qo_hlo_check_elements_kept(op, error) && check_groups(op, false, 2, error);
}

// With `has_dynamic_root`, the last operand holds no data, but a root for each of the others.
static bool check_data_operands(MlirOperation op, qo_error *error) {
  bool has_roots = qo_has_attr(op, "has_dynamic_root");
  int64_t count = has_roots ? qo_operand_count(op) - 1 : qo_operand_count(op);
  if (!check_result_count(op, count, error)) return false;
  MlirType roots = qo_operand_type(op, count);
  return !has_roots ||
         (qo_hlo_i32s.holds(roots) && qo_dims_compatible(qo_shape(roots), QO_DIMS(count))) ||
         qo_fail(error, "the last operand must hold an i32 root for each of the others");
}

// These two serve collective_reduce too, and cite the constraints of all_reduce.
static bool infer_all_reduce(MlirOperation op, MlirType *types, qo_error *error) {
  if (!check_data_operands(op, error)) return false;
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    MlirType operand = qo_operand_type(op, i);
    types[i] = qo_with_element_type(operand, qo_hlo_accumulator(op, 0, 0, operand));
  }
  return true;
}

static bool check_all_reduce(MlirOperation op, qo_error *error) {
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!qo_hlo_check_reducer(op, (qo_hlo_reducer){.count = 1, .inputs = i, .inits = -1}, 5, error))
      return false;
  return check_groups(op, true, 1, error);
}

static bool infer_all_to_all(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t split = qo_attr_int(op, "split_dimension"), concat = qo_attr_int(op, "concat_dimension");
  int64_t count = QO_MAX(qo_attr_int(op, "split_count"), 1);
  if (!check_result_count(op, qo_operand_count(op), error)) return false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    qo_dims shape = qo_hlo_operand_shape(op, i);
    if (!qo_hlo_check_axes("split_dimension", QO_DIMS(split), shape.count, 1, error) ||
        !qo_hlo_check_axes("concat_dimension", QO_DIMS(concat), shape.count, 3, error))
      return false;
    if (shape.at[split] != QO_DYNAMIC && shape.at[split] % count)
      return qo_hlo_violates(error, 2,
                             "axis %" PRId64 " of %s does not split into %" PRId64 " parts", split,
                             QO_HLO_TEXT(shape), count);
    if (shape.at[split] != QO_DYNAMIC) shape.at[split] /= count;
    shape.at[concat] = qo_dims_product(QO_DIMS(shape.at[concat], count));
    types[i] = qo_tensor_type(shape, qo_element_type(qo_operand_type(op, i)));
  }
  return true;
}

static bool check_all_to_all(MlirOperation op, qo_error *error) {
  if (!qo_hlo_check_elements_kept(op, error) || !check_groups(op, false, 5, error)) return false;
  if (has_mesh_groups(op)) return true;
  qo_dims shape = table_shape(qo_attr(op, "replica_groups"));
  return !shape.at[0] || shape.at[1] == qo_attr_int(op, "split_count") ||
         qo_hlo_violates(error, 8, "each of replica_groups must have split_count members");
}

static bool check_reduce_scatter(MlirOperation op, qo_error *error) {
  MlirType operand = qo_operand_type(op, 0), result = qo_result_type(op, 0);
  if (!check_groups(op, false, 3, error) ||
      !qo_hlo_check_reducer(op, (qo_hlo_reducer){.count = 1, .inits = -1}, 7, error) ||
      !check_parts(op, "scatter_dimension", operand, result, 2, 8, error))
    return false;
  MlirType element = qo_hlo_accumulator(op, 0, 0, operand);
  return QO_SAME(element, qo_element_type(result)) ||
         qo_hlo_violates(error, 9, "the result must hold the region's %s", qo_type_text(element));
}

static bool infer_collective_broadcast(MlirOperation op, MlirType *types, qo_error *error) {
  if (!check_data_operands(op, error)) return false;
  for (int64_t i = 0; i < qo_result_count(op); ++i) types[i] = qo_operand_type(op, i);
  return true;
}

static bool check_no_negative_id(MlirOperation op, const char *name, int rule, qo_error *error) {
  MlirAttribute table = qo_attr(op, name);
  for (int64_t i = 0; i < qo_list_size(table); ++i)
    if (qo_int_at(table, i) < 0)
      return qo_hlo_violates(error, rule, "%s holds the id %" PRId64, name, qo_int_at(table, i));
  return true;
}

static bool check_collective_broadcast(MlirOperation op, qo_error *error) {
  if (!qo_hlo_check_elements_kept(op, error)) return false;
  return has_mesh_groups(op) || (check_distinct_groups(op, 1, error) &&
                                 check_no_negative_id(op, "replica_groups", 2, error));
}

bool qo_hlo_check_source_target_pairs(MlirOperation op, qo_error *error) {
  MlirAttribute pairs = qo_attr(op, "source_target_pairs");
  if (!qo_dims_compatible(table_shape(pairs), QO_DIMS(QO_DYNAMIC, 2)))
    return qo_hlo_violates(error, 1, "source_target_pairs must have rows of 2, not the shape %s",
                           QO_HLO_TEXT(table_shape(pairs)));
  for (int column = 0; column < 2; ++column) {
    int64_t id = repeated_id(pairs, column, 2);
    if (id >= 0)
      return qo_hlo_violates(error, 2 + column, "%" PRId64 " is the %s of two pairs", id,
                             column ? "target" : "source");
  }
  return check_no_negative_id(op, "source_target_pairs", 4, error);
}

static bool check_collective_permute(MlirOperation op, qo_error *error) {
  return qo_hlo_check_elements_kept(op, error) && qo_hlo_check_source_target_pairs(op, error);
}

static bool infer_process_id(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  types[0] = qo_tensor_type(QO_NO_DIMS, mlirIntegerTypeUnsignedGet(qo_context(op), 32));
  return true;
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool evaluate_process_id(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_scalar_int(e->ws, QO_U32, 0));
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define ONE_TO_ONE                                                                                 \
  .operands = QO_OPERANDS({"operand", &qo_hlo_tensor}), QO_HLO_RESULT(qo_hlo_tensor)
#define MANY_TO_MANY                                                                               \
  .operands = QO_OPERANDS({"operands", &qo_hlo_tensor, QO_VARIADIC}), QO_HLO_RESULTS(qo_hlo_tensor)
#define GROUPS {"replica_groups", &groups_kind}
#define CHANNEL {"channel_handle", &qo_hlo_channel_kind, QO_OPTIONAL}
#define DYNAMIC_ROOT {"has_dynamic_root", &qo_unit_kind, QO_OPTIONAL}
#define GLOBAL_IDS {"use_global_device_ids", &qo_unit_kind, QO_OPTIONAL}

const qo_op_def qo_hlo_collective_ops[] = {
    {"stablehlo.all_gather", MANY_TO_MANY,
     QO_INHERENT({"all_gather_dim", &qo_hlo_axis_kind}, GROUPS, CHANNEL, GLOBAL_IDS),
     QO_HLO_DETAILS(.check = check_all_gather)},
    {"stablehlo.all_reduce", MANY_TO_MANY, QO_INHERENT(GROUPS, CHANNEL, GLOBAL_IDS),
     QO_HLO_REGIONS(1), .infer = infer_all_reduce, QO_HLO_DETAILS(.check = check_all_reduce)},
    {"stablehlo.all_to_all", MANY_TO_MANY,
     QO_INHERENT({"split_dimension", &qo_hlo_axis_kind}, {"concat_dimension", &qo_hlo_axis_kind},
                 {"split_count", &qo_hlo_count_kind}, GROUPS, CHANNEL),
     .infer = infer_all_to_all, QO_HLO_DETAILS(.check = check_all_to_all)},
    {"stablehlo.collective_broadcast", MANY_TO_MANY, QO_INHERENT(GROUPS, CHANNEL, DYNAMIC_ROOT),
     .infer = infer_collective_broadcast, QO_HLO_DETAILS(.check = check_collective_broadcast)},
    {"stablehlo.collective_permute", ONE_TO_ONE,
     QO_INHERENT({"source_target_pairs", &qo_hlo_table_kind}, CHANNEL),
     .infer = qo_hlo_infer_elementwise, QO_HLO_DETAILS(.check = check_collective_permute)},
    {"stablehlo.collective_reduce", MANY_TO_MANY,
     QO_INHERENT(GROUPS, CHANNEL, GLOBAL_IDS, DYNAMIC_ROOT), QO_HLO_REGIONS(1),
     .infer = infer_all_reduce, QO_HLO_DETAILS(.check = check_all_reduce)},
    {"stablehlo.cross-replica-sum", QO_PURE, ONE_TO_ONE, QO_INHERENT(GROUPS),
     .infer = qo_hlo_infer_elementwise},
    {"stablehlo.partition_id", QO_PURE, .results = QO_HLO_RESULT(qo_hlo_integers),
     .infer = infer_process_id, .evaluate = evaluate_process_id, QO_HLO_SYNTAX("$attrs : $type")},
    {"stablehlo.reduce_scatter", ONE_TO_ONE,
     QO_INHERENT({"scatter_dimension", &qo_hlo_axis_kind}, GROUPS, CHANNEL, GLOBAL_IDS),
     QO_HLO_REGIONS(1), QO_HLO_DETAILS(.check = check_reduce_scatter)},
    {"stablehlo.replica_id", QO_PURE, .results = QO_HLO_RESULT(qo_hlo_integers),
     .infer = infer_process_id, .evaluate = evaluate_process_id, QO_HLO_SYNTAX("$attrs : $type")},
    {0},
};
