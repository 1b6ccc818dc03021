// Ops that move elements. They work on the values as they are stored.
#include "dialects/tf/rows.h"
#include "dialects/tfl/levels.h"

// For an op that fills with zeros. The storage wraps, there and back.
static bool run_around_zero_point(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0), *inputs[3] = {0};
  qo_tensor *zero_point = qo_scalar_int(e->ws, x->dtype, qo_tfl_output_levels(e, op).zero_point);
  for (int64_t i = 1; i < e->inputs.count; ++i) inputs[i] = qo_input(e, i);
  inputs[0] = qo_subtract(e->ws, x, zero_point);
  qo_eval centered = *e;
  centered.inputs.at = inputs;
  return inputs[0] && qo_tfl_run_twin(&centered, op) &&
         qo_return(e, qo_add(e->ws, e->outputs[0], zero_point));
}

// Only parts on another scale than the result's are converted.
static bool concatenate_levels(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tfl_levels to = qo_tfl_output_levels(e, op);
  QO_SCRATCH(arena);
  qo_tensor **inputs = QO_NEW(&arena, qo_tensor *, e->inputs.count);
  for (int64_t i = 0; i < e->inputs.count; ++i) {
    qo_tfl_levels from = qo_tfl_input_levels(e, op, i);
    inputs[i] = qo_input(e, i);
    if (from.scale == to.scale && from.zero_point == to.zero_point) continue;
    float ratio = from.scale * (1 / to.scale);
    qo_tensor *x = qo_multiply(ws, qo_convert(ws, inputs[i], QO_F32), qo_scalar(ws, QO_F32, ratio));
    x = qo_unary(ws, QO_ROUND_AWAY,
                 qo_add(ws, x, qo_scalar(ws, QO_F32, (float)-from.zero_point * ratio)));
    inputs[i] = qo_tfl_store(ws, qo_convert(ws, x, QO_I32), to);
    if (!inputs[i]) return false;
  }
  qo_eval converted = *e;
  converted.inputs.at = inputs;
  return qo_tfl_run_twin(&converted, op);
}

// With `offset`, the ends count from the beginnings.
static bool evaluate_strided_slice(qo_eval *e, MlirOperation op) {
  if (!qo_attr_bool(op, "offset")) return qo_tfl_run_twin(e, op);
  qo_eval absolute = *e;
  absolute.inputs = QO_TENSORS(qo_input(e, 0), qo_input(e, 1),
                               qo_add(e->ws, qo_input(e, 1), qo_input(e, 2)), qo_input(e, 3));
  return absolute.inputs.at[2] && qo_tfl_run_twin(&absolute, op);
}

static bool infer_strided_slice(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_attr_bool(op, "offset") || qo_tfl_infer_by_twin(op, types, error);
}

static bool infer_lookup(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims indices, table;
  return !qo_tf_operand_shape(op, 0, &indices) || !qo_tf_operand_shape(op, 1, &table) ||
         qo_tf_set_shape(types, qo_dims_concat(indices, qo_dims_slice(table, 1, table.count)),
                         error);
}

static bool evaluate_lookup(qo_eval *e, MlirOperation op) {
  qo_tensor *table =
      qo_is_float(qo_result_type(op, 0)) ? qo_input_dequantized(e, 1) : qo_input(e, 1);
  return qo_return(e, qo_take(e->ws, table, qo_input(e, 0), 0, 0));
}

//===--- Versions -----------------------------------------------------------------------------===//

static bool is_beyond_rank_4(MlirOperation op) { return qo_rank(qo_operand_type(op, 0)) > 4; }

static int64_t transpose_version(MlirOperation op) {
  return qo_rank(qo_operand_type(op, 0)) > 5 ? 6 : is_beyond_rank_4(op) ? 4 : 1;
}

static int64_t pad_version(MlirOperation op) { return is_beyond_rank_4(op) ? 4 : 1; }

static int64_t slice_version(MlirOperation op) { return is_beyond_rank_4(op) ? 5 : 1; }

static int64_t strided_slice_version(MlirOperation op) {
  if (qo_attr_bool(op, "offset")) return 8;
  if (qo_attr_int(op, "ellipsis_mask") || qo_attr_int(op, "new_axis_mask")) return 6;
  return is_beyond_rank_4(op) ? 4 : 1;
}

static int64_t blocks_version(MlirOperation op) {
  return qo_rank(qo_operand_type(op, 0)) == 3 ? 3 : 1;
}

static int64_t gather_version(MlirOperation op) {
  if (qo_tfl_dtype(qo_operand_type(op, 1)) == QO_I16) return 6;
  return qo_attr_int(op, "batch_dims") ? 5 : 1;
}

static int64_t gather_nd_version(MlirOperation op) {
  return qo_tfl_dtype(qo_operand_type(op, 1)) == QO_I16 ? 4 : 1;
}

static int64_t update_version(MlirOperation op) {
  return qo_tfl_dtype(qo_operand_type(op, 2)) == QO_I64 ? 2 : 1;
}

// LiteRT has no version 1 of it.
static int64_t broadcast_version(MlirOperation op QO_UNUSED) { return 2; }

static int64_t lookup_version(MlirOperation op) {
  MlirType table = qo_operand_type(op, 1);
  return qo_is_per_axis(table) || qo_bit_width(table) == 4 ? 4 : 1;
}

//===--- Rows ---------------------------------------------------------------------------------===//

static bool is_mirror_mode(MlirAttribute attr) {
  return qo_attr_row(attr) == &qo_tfl_mirror_mode_row;
}

static const qo_description moves = {QO_ROLE_MOVE};

#define MOVE(op_name, ...)                                                                         \
  .description = &moves, QO_TFL_OP(op_name, __VA_ARGS__, .stored = qo_tfl_run_twin)
#define CUT(op_name, ...)                                                                          \
  .description = &moves, .results = QO_RESULTS({"outputs", NULL, QO_VARIADIC}),                    \
  QO_TFL_BUILTIN(op_name, QO_PURE, __VA_ARGS__, .stored = qo_tfl_run_twin)

const qo_op_def qo_tfl_movement_ops[] = {
    {MOVE("tfl.reshape", 22, 0, "tf.Reshape"), .operands = QO_OPERANDS({"input"}, {"shape"})},
    {MOVE("tfl.expand_dims", 70, 52, "tf.ExpandDims"), .operands = QO_OPERANDS({"input"}, {"dim"})},
    {MOVE("tfl.squeeze", 43, 30, "tf.Squeeze"), .operands = QO_OPERANDS({"input"}),
     .attrs = QO_INHERENT(
         {"squeeze_dims",
          QO_TFL_OPTION("a list of integers", qo_is_int_list, {0, QO_FLAT_I32}, .is_list = true),
          QO_OPTIONAL, "[]"})},
    {MOVE("tfl.transpose", 39, 26, "tf.Transpose",
          .since = {[QO_I8] = 2, [QO_I1] = 3, [QO_I16] = 5}, .version = transpose_version),
     .operands = QO_OPERANDS({"input"}, {"perm"})},
    {MOVE("tfl.reverse_v2", 105, 81, "tf.ReverseV2", .since = {[QO_I1] = 2, [QO_I8] = 3}),
     .operands = QO_OPERANDS({"input"}, {"axis"})},
    {MOVE("tfl.tile", 69, 51, "tf.Tile", .since = {[QO_I8] = 3}),
     .operands = QO_OPERANDS({"input"}, {"multiples"})},
    {QO_TFL_OP("tfl.broadcast_to", 130, 104, "tf.BroadcastTo", .stored = qo_tfl_run_twin,
               .since = {[QO_I8] = 3, [QO_I16] = 3}, .version = broadcast_version),
     .operands = QO_OPERANDS({"input"}, {"shape"}), .description = QO_DESCRIBE(QO_ROLE_BROADCAST)},

    {MOVE("tfl.depth_to_space", 5, 94, "tf.DepthToSpace", .since = {[QO_I8] = 2}),
     .operands = QO_OPERANDS({"input"}), .attrs = QO_INHERENT(QO_TFL_COUNT(0, "block_size", 0))},
    {MOVE("tfl.space_to_depth", 26, 19, "tf.SpaceToDepth", .since = {[QO_I8] = 2}),
     .operands = QO_OPERANDS({"input"}), .attrs = QO_INHERENT(QO_TFL_COUNT(0, "block_size", 0))},
    {MOVE("tfl.batch_to_space_nd", 37, 24, "tf.BatchToSpaceND",
          .since = {[QO_I8] = 2, [QO_I16] = 4}, .version = blocks_version),
     .operands = QO_OPERANDS({"input"}, {"block_shape"}, {"indices"})},
    {MOVE("tfl.space_to_batch_nd", 38, 25, "tf.SpaceToBatchND", .integer = run_around_zero_point,
          .since = {[QO_I8] = 2, [QO_I16] = 4}, .version = blocks_version),
     .operands = QO_OPERANDS({"input"}, {"block_shape"}, {"paddings"})},

    {MOVE("tfl.pad", 34, 22, "tf.Pad", .integer = run_around_zero_point,
          .since = {[QO_I8] = 2, [QO_I16] = 3}, .version = pad_version),
     .operands = QO_OPERANDS({"input"}, {"padding"})},
    {MOVE("tfl.padv2", 60, 43, "tf.PadV2", .since = {[QO_I8] = 2, [QO_I16] = 3},
          .version = pad_version),
     .operands = QO_OPERANDS({"input"}, {"padding"}, {"constant_values"})},
    {MOVE("tfl.mirror_pad", 100, 77, "tf.MirrorPad", .since = {[QO_I8] = 2, [QO_I16] = 3}),
     .operands = QO_OPERANDS({"input"}, {"pad"}),
     .attrs = QO_INHERENT(
         {"mode", QO_TFL_OPTION("a #tfl<mirror_pad_attr ...>", is_mirror_mode, {0, QO_FLAT_I8},
                                .enumeration = &qo_tfl_mirror_mode_row)})},

    {MOVE("tfl.concatenation", 2, 10, "tf.ConcatV2", "axis", .integer = concatenate_levels,
          .since = {[QO_I8] = 2, [QO_I16] = 3, [QO_U32] = 4}),
     .operands = QO_OPERANDS({"values", NULL, QO_VARIADIC}),
     .attrs = QO_INHERENT(QO_TFL_INT(0, "axis"),
                          QO_TFL_CHOICE(1, "fused_activation_function", "NONE", NULL)),
     .verify = qo_tfl_verify_has_operands},
    {MOVE("tfl.pack", 83, 59, "tf.Pack", .since = {[QO_I8] = 2, [QO_I16] = 3, [QO_U32] = 4}),
     .operands = QO_OPERANDS({"values", NULL, QO_VARIADIC}),
     .attrs =
         QO_INHERENT(QO_TFL_DERIVED(0, "values_count", qo_operand_count), QO_TFL_INT(1, "axis")),
     .verify = qo_tfl_verify_has_operands},
    {CUT("tfl.unpack", 88, 64, "tf.Unpack",
         .since = {[QO_I8] = 2, [QO_U8] = 2, [QO_I1] = 3, [QO_I16] = 4}),
     .operands = QO_OPERANDS({"input"}),
     .attrs = QO_INHERENT(QO_TFL_DERIVED(0, "num", qo_result_count), QO_TFL_INT(1, "axis"))},
    {CUT("tfl.split", 49, 35, "tf.Split", .input = 1,
         .since = {[QO_I8] = 2, [QO_I32] = 3, [QO_I16] = 4}),
     .operands = QO_OPERANDS({"split_dim"}, {"value"}),
     .attrs = QO_INHERENT(QO_TFL_DERIVED(0, "num_splits", qo_result_count))},
    {CUT("tfl.split_v", 102, 79, "tf.SplitV", .since = {[QO_I8] = 2}),
     .operands = QO_OPERANDS({"value"}, {"size_splits"}, {"split_dim"}),
     .attrs = QO_INHERENT(QO_TFL_DERIVED(0, "num_splits", qo_result_count))},

    {MOVE("tfl.slice", 65, 48, "tf.Slice", .since = {[QO_I8] = 2, [QO_I16] = 4, [QO_U32] = 6},
          .version = slice_version),
     .operands = QO_OPERANDS({"input"}, {"begin"}, {"size"})},
    {QO_TFL_OP("tfl.strided_slice", 45, 32, "tf.StridedSlice", .infer = infer_strided_slice,
               .stored = evaluate_strided_slice, .since = {[QO_I8] = 2, [QO_I1] = 3, [QO_U32] = 7},
               .version = strided_slice_version),
     .operands = QO_OPERANDS({"input"}, {"begin"}, {"end"}, {"strides"}),
     .attrs = QO_INHERENT(QO_TFL_INT(0, "begin_mask"), QO_TFL_INT(1, "end_mask"),
                          QO_TFL_INT(2, "ellipsis_mask"), QO_TFL_INT(3, "new_axis_mask"),
                          QO_TFL_INT(4, "shrink_axis_mask"), QO_TFL_FLAG(5, "offset")),
     .description = &moves},
    {MOVE("tfl.dynamic_update_slice", 151, 117, "tf.XlaDynamicUpdateSlice",
          .version = update_version),
     .operands = QO_OPERANDS({"operand"}, {"update"}, {"start_indices"})},

    {QO_TFL_OP("tfl.gather", 36, 23, "tf.GatherV2", "axis", .stored = qo_tfl_run_twin,
               .since = {[QO_I8] = 2, [QO_I1] = 3, [QO_I16] = 4, [QO_I4] = 7},
               .version = gather_version),
     .operands = QO_OPERANDS({"params"}, {"indices"}),
     .attrs = QO_INHERENT(QO_TFL_INT(0, "axis"), QO_TFL_INT(1, "batch_dims")),
     .description = QO_DESCRIBE(QO_ROLE_LOOKUP, .weights = 0)},
    {MOVE("tfl.gather_nd", 107, 83, "tf.GatherNd", .since = {[QO_I16] = 3, [QO_I1] = 5},
          .version = gather_nd_version),
     .operands = QO_OPERANDS({"params"}, {"indices"})},
    {QO_TFL_OP("tfl.embedding_lookup", 7, 0, .infer = infer_lookup, .stored = evaluate_lookup,
               .input = 1, .since = {[QO_I8] = 3}, .version = lookup_version),
     .operands = QO_OPERANDS({"lookup"}, {"value"}),
     .description = QO_DESCRIBE(QO_ROLE_LOOKUP, .weights = 1)},
    {QO_TFL_OP("tfl.scatter_nd", 122, 97, "tf.ScatterNd", .stored = qo_tfl_run_twin),
     .operands = QO_OPERANDS({"indices"}, {"updates"}, {"shape"})},
    {QO_TFL_OP("tfl.matrix_diag", 113, 88, "tf.MatrixDiag", .stored = qo_tfl_run_twin),
     .operands = QO_OPERANDS({"diagonal"})},
    {MOVE("tfl.matrix_set_diag", 115, 90, "tf.MatrixSetDiag"),
     .operands = QO_OPERANDS({"input"}, {"diagonal"})},
    {0},
};
