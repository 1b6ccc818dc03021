#include "quant-opt/pass.h"

#include <inttypes.h>

// Runs of operands that XLA must know at compile time. A negative position counts from the end.
static const struct {
  int64_t first, count;
  const char *const *ops;
} constant_operands[] = {
    {.first = -1, .count = 1, .ops = QO_NAMES("tf.ConcatV2")},
    {.first = 0,
     .count = 1,
     .ops = QO_NAMES("tf.AvgPool3DGrad", "tf.AvgPoolGrad", "tf.CollectiveAssignGroupV2",
                     "tf.Conv2DBackpropInput", "tf.Conv3DBackpropInputV2",
                     "tf.DepthwiseConv2dNativeBackpropInput", "tf.Empty", "tf.Fill",
                     "tf.ParameterizedTruncatedNormal", "tf.RandomStandardNormal",
                     "tf.RandomUniform", "tf.RandomUniformInt", "tf.Split", "tf.StackV2",
                     "tf.TensorArrayV3", "tf.TruncatedNormal")},
    {.first = 0,
     .count = 2,
     .ops = QO_NAMES("tf.BroadcastArgs", "tf.BroadcastGradientArgs", "tf.EmptyTensorList",
                     "tf.ListDiff", "tf.TensorListReserve")},
    {.first = 0, .count = 3, .ops = QO_NAMES("tf.Range")},
    {.first = 0, .count = 4, .ops = QO_NAMES("tf.StridedSliceGrad")},
    {.first = 1,
     .count = 1,
     .ops = QO_NAMES(
         "tf.AllToAll", "tf.ArgMax", "tf.ArgMin", "tf.BatchToSpace", "tf.Bincount",
         "tf.BroadcastTo", "tf.CollectivePermute", "tf.Conv2DBackpropFilter",
         "tf.Conv3DBackpropFilterV2", "tf.CrossReplicaSum", "tf.Cumprod", "tf.Cumsum",
         "tf.CumulativeLogsumexp", "tf.DepthwiseConv2dNativeBackpropFilter", "tf.ExpandDims",
         "tf.IRFFT", "tf.IRFFT2D", "tf.IRFFT3D", "tf.Max", "tf.Mean", "tf.MirrorPad",
         "tf.MirrorPadGrad", "tf.Multinomial", "tf.OneHot", "tf.Pad", "tf.PadV2", "tf.RFFT",
         "tf.RFFT2D", "tf.RFFT3D", "tf.Reshape", "tf.ResizeBilinear", "tf.ResizeNearestNeighbor",
         "tf.Reverse", "tf.ReverseV2", "tf.SparseToDense", "tf.StatelessMultinomial", "tf.Sum",
         "tf.TensorListFromTensor", "tf.Tile", "tf.TopKV2", "tf.Transpose",
         "tf.XlaRemoveDynamicDimensionSize", "tf.XlaSetBound", "tf.XlaSetDynamicDimensionSize")},
    {.first = 1,
     .count = 2,
     .ops = QO_NAMES("tf.BatchToSpaceND", "tf.CollectiveReduceV2", "tf.MatrixDiagPartV3",
                     "tf.MaxPoolV2", "tf.Slice", "tf.SplitV")},
    {.first = 1,
     .count = 3,
     .ops = QO_NAMES("tf.ResourceStridedSliceAssign", "tf.StridedSlice",
                     "tf.TensorStridedSliceUpdate", "tf.XlaSelectAndScatter")},
    {.first = 1, .count = 4, .ops = QO_NAMES("tf.MatrixDiagV2", "tf.MatrixDiagV3")},
    {.first = 2,
     .count = 1,
     .ops = QO_NAMES("tf.GatherV2", "tf.InTopKV2", "tf.LinSpace", "tf.MatrixSetDiagV2",
                     "tf.MatrixSetDiagV3", "tf.NonMaxSuppressionV3", "tf.NonMaxSuppressionV4",
                     "tf.ScatterNd", "tf.SegmentSumV2", "tf.TensorArraySplitV3",
                     "tf.UnsortedSegmentMax", "tf.UnsortedSegmentMin", "tf.UnsortedSegmentSum",
                     "tf.XlaBroadcastHelper", "tf.XlaDynamicSlice", "tf.XlaGather")},
    {.first = 2, .count = 2, .ops = QO_NAMES("tf.MaxPoolGradV2")},
    {.first = 2, .count = 3, .ops = QO_NAMES("tf.XlaPad")},
    {.first = 2, .count = 5, .ops = QO_NAMES("tf.XlaConv", "tf.XlaConvV2", "tf.XlaReduceWindow")},
    {.first = 3, .count = 2, .ops = QO_NAMES("tf.MaxPoolGradGradV2")},
};

static qo_span operands_to_keep_constant(MlirOperation op) {
  for (int64_t i = 0; i < QO_COUNT(constant_operands); ++i) {
    if (!qo_is_one_of(op, constant_operands[i].ops)) continue;
    int64_t first = constant_operands[i].first;
    return (qo_span){first < 0 ? first + qo_operand_count(op) : first, constant_operands[i].count};
  }
  return (qo_span){0};
}

typedef struct {
  MlirOperation user;
  int64_t index;
} operand_slot;
typedef QO_LIST(operand_slot) slot_list;

static void push_slots(qo_builder *b, slot_list *slots, MlirOperation user, qo_span operands) {
  for (int64_t i = 0; i < operands.count; ++i)
    QO_PUSH(b->arena, slots, (operand_slot){user, operands.first + i});
}

static void warn_of_argument(operand_slot slot) {
  MlirValue value = qo_operand(slot.user, slot.index);
  if (QO_IS_NULL(value) || !mlirValueIsABlockArgument(value)) return;
  qo_diagnose(MlirDiagnosticWarning, qo_loc(slot.user),
              "XLA needs operand %" PRId64 " of this %s at compile time, but it is an argument",
              slot.index, qo_name(slot.user));
}

// Gives every op that helps to compute one of those operands constants of its own.
static void duplicate_for(qo_builder *b, MlirOperation op, qo_map *visited) {
  slot_list slots = {0};
  push_slots(b, &slots, op, operands_to_keep_constant(op));
  for (int64_t i = 0; i < slots.count; ++i) warn_of_argument(slots.at[i]);
  for (int64_t i = 0; i < slots.count; ++i) {
    operand_slot slot = slots.at[i];
    MlirValue value = qo_operand(slot.user, slot.index);
    MlirOperation source = qo_def(value);
    // Shapes are known at compile time, whatever they are the shapes of.
    if (QO_IS_NULL(source) || QO_IS_ANY(source, "tf.Rank", "tf.Shape", "tf.ShapeN", "tf.Size") ||
        qo_map_get(visited, source.ptr))
      continue;
    if (!qo_is(source, "tf.Const")) {
      qo_map_add(b->arena, visited, source.ptr);
      push_slots(b, &slots, source, (qo_span){0, qo_operand_count(source)});
    } else if (!qo_has_one_use(value)) {
      qo_insert_after(b, source);
      qo_set_operand(b, slot.user, slot.index, qo_result(qo_clone(b, source, NULL), 0));
    }
  }
}

static bool run(qo_builder *b, MlirOperation func) {
  qo_map visited = {0};
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, NULL)) duplicate_for(b, op, &visited);
  return true;
}

const qo_pass_def qo_duplicate_shape_determining_constants_pass = {
    .name = "quant-duplicate-shape-determining-constants",
    .summary = "Give the operands that decide a shape their own constants",
    .description =
        "XLA needs operands such as the shape of `tf.Reshape` at compile time. A constant that "
        "they depend on is copied if it has other users, so that those cannot take it along "
        "when they are moved into another function. Such an operand that is an argument gets a "
        "warning.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .run = run,
};
