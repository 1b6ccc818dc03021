// The tf ops that have a builtin of their own. Most name theirs in its row, as its twin.
#include "dialects/tf/layout.h"
#include "passes/convert/to_tfl/rules.h"

//===--- Twins --------------------------------------------------------------------------------===//

static const struct {
  const char *op, *builtin;
} synonyms[] = {
    {"tf.Add", "tfl.add"},
    {"tf.BiasAdd", "tfl.add"},
    {"tf.RealDiv", "tfl.div"},
    {"tf.Softmax", "tfl.softmax"},
    {"tf.BatchMatMul", "tfl.batch_matmul"},
    {"tf.BatchMatMulV2", "tfl.batch_matmul"},
    {"tf.Gather", "tfl.gather"},
    {"tf.ReverseSequence", "tfl.reverse_sequence"},
    {"tf.SegmentSum", "tfl.segment_sum"},
    {"tf.Unique", "tfl.unique"},
};

static const qo_op_def *builtin_for(MlirOperation op) {
  const char *synonym = NULL, *name = qo_name(op);
  for (int64_t i = 0; i < QO_COUNT(synonyms); ++i)
    if (qo_is(op, synonyms[i].op)) synonym = synonyms[i].builtin;
  for (const qo_op_def *const *table = qo_tfl_dialect.op_tables; *table; ++table) {
    for (const qo_op_def *row = *table; row->name; ++row) {
      const qo_tfl_builtin *builtin = row->evaluate == qo_tfl_evaluate ? row->details : NULL;
      if (builtin && (qo_str_eq(builtin->twin, name) || qo_str_eq(row->name, synonym))) return row;
    }
  }
  return NULL;
}

static MlirAttribute option_from(MlirOperation op, const qo_inherent_def *def) {
  const qo_tfl_option *option = qo_tfl_option_of(def);
  MlirAttribute value = qo_attr(op, option->twin_name ? option->twin_name : def->name);
  if (QO_IS_NULL(value) || option->is_unread) return (MlirAttribute){0};
  if (option->enumeration)
    return qo_tfl_case_attr(qo_context(op), option->enumeration, qo_as_string(value));
  if (mlirAttributeIsAInteger(value) && !mlirAttributeIsABool(value))
    value = qo_i32_attr(qo_context(op), qo_as_int(value));
  return def->kind->holds(value) ? value : (MlirAttribute){0};
}

// LiteRT takes axes and sizes in 32 bits only.
static bool is_narrow_index(const qo_op_def *row, int64_t operand) {
  int64_t count = 0;
  while (row->operands[count].name) ++count;
  return operand < count &&
         qo_str_index(row->operands[operand].name,
                      QO_NAMES("shape", "dim", "perm", "axis", "axes", "padding", "begin", "end",
                               "strides", "size", "size_splits", "block_shape", "paddings")) >= 0;
}

static bool takes_numbers(MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (qo_tfl_dtype(qo_operand_type(op, i)) == QO_TUPLE) return false;
  return true;
}

// The builtins that suppress boxes always pad their selection. Their last result is its length.
static qo_values valid_selection(qo_builder *b, MlirOperation op) {
  int64_t last = qo_result_count(op) - 1;
  MlirValue *results = QO_NEW(b->arena, MlirValue, last + 1);
  results[last] = qo_result(op, last);
  MlirValue length = qo_tfl_reshape(b, results[last], QO_DIMS(1));
  for (int64_t i = 0; i < last; ++i)
    results[i] =
        qo_build(b, "tfl.slice", qo_result_type(op, i),
                 QO_VALUES(qo_result(op, i), qo_tfl_ints(b, QO_DIMS(0)), length), QO_NO_ATTRS);
  return (qo_values){results, last + 1};
}

// tf.Op(operands) -> tfl.op(operands)
static bool tf_op_to_twin(qo_builder *b, MlirOperation op) {
  const qo_op_def *row = qo_in_dialect(op, "tf") && qo_is_in_tfl_graph(op) ? builtin_for(op) : NULL;
  if (!row) return false;
  const qo_tfl_builtin *builtin = row->details;
  int64_t count = qo_operand_count(op), last = 0;
  if (!takes_numbers(op)) return qo_decline(b, "the builtin takes only numbers");
  if (qo_tf_is_channels_first(op)) return qo_decline(b, "its channels are not last");
  if (qo_is(op, "tf.AddN") && !qo_is_f32(qo_result_type(op, 0)) &&
      !qo_is_integer_of_width(qo_result_type(op, 0), 32))
    return qo_decline(b, "the builtin takes only f32 and i32");
  bool has_attr_operand = builtin->twin_operand && qo_is(op, builtin->twin);
  if (has_attr_operand && !qo_const_int(qo_operand(op, --count), &last))
    return qo_decline(b, "its %s is no constant", builtin->twin_operand);

  MlirValue *operands = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i) {
    operands[i] = qo_operand(op, i);
    if (is_narrow_index(row, i))
      operands[i] = qo_tfl_cast(b, operands[i], qo_int_type(b->context, 32));
  }
  if (qo_is(op, "tf.ResizeBilinear"))
    operands[0] = qo_tfl_cast(b, operands[0], qo_result_type(op, 0));
  MlirOperation made = qo_create(b, row->name, qo_result_types(b->arena, op),
                                 (qo_values){operands, count}, QO_NO_ATTRS);
  for (const qo_inherent_def *def = row->attrs; def && def->name; ++def)
    qo_set_attr(b, made, def->name, option_from(op, def));
  if (has_attr_operand) qo_set_attr(b, made, builtin->twin_operand, qo_i32_attr(b->context, last));
  bool cuts = QO_IS_ANY(op, "tf.NonMaxSuppressionV4", "tf.NonMaxSuppressionV5") &&
              !qo_attr_bool(op, "pad_to_max_output_size");
  return qo_replace_all(b, op, cuts ? valid_selection(b, made) : qo_results(b->arena, made));
}

//===--- Others -------------------------------------------------------------------------------===//

static bool drop_tf_identity(qo_builder *b, MlirOperation op) {
  return qo_replace_all(b, op, qo_values_slice(qo_operands(b->arena, op), 0, qo_result_count(op)));
}

static bool tf_convolution_to_tfl(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), filter = qo_operand(op, 1);
  int64_t rank = qo_tf_image_rank(op), channel_axis = qo_tf_channel_axis(op, rank);
  int64_t channels = qo_dim(qo_type(x), channel_axis);
  qo_tf_geometry geometry;
  qo_error error;
  if (qo_value_rank(x) != rank || qo_element_count(qo_type(filter)) < 1 || channels < 1)
    return qo_decline(b, "its shapes are not known well enough");
  if (!qo_tf_conv_geometry(op, qo_value_shape(x), qo_value_shape(filter), &geometry, &error))
    return qo_decline(b, "%s", error.message);
  if (!qo_is_f32(qo_type(x))) return qo_decline(b, "it is not in f32");
  if (qo_is(op, "tf.DepthwiseConv2dNative"))
    filter = qo_tfl_reshape(b, filter, qo_tf_grouped_filter(qo_value_shape(filter)));
  qo_dims layout = qo_dims_insert(qo_tf_spatial_axes(op, rank), 0, 0);
  qo_dims_push(&layout, channel_axis);
  qo_convolution plan = {layout, qo_dims_range(0, rank), layout, geometry.window,
                         .feature_groups = channels / qo_dim(qo_type(filter), -2)};
  plan.window.input_dilations = qo_dims_filled(rank - 2, 1);
  return qo_replace_with_tfl(
      b, op, qo_tfl_convolve(b, x, filter, plan, qo_with_shape(qo_type(x), geometry.result_shape)));
}

static bool tf_transposed_convolution_to_tfl(qo_builder *b, MlirOperation op) {
  MlirValue filter = qo_operand(op, 1), x = qo_operand(op, 2);
  qo_dims strides = qo_attr_dims(op, "strides");
  if (qo_tf_is_channels_first(op) || qo_attr_is(op, "padding", "EXPLICIT") || strides.count != 4 ||
      !qo_dims_all_equal(qo_attr_dims(op, "dilations"), 1) || qo_value_rank(filter) != 4 ||
      !qo_is_f32(qo_type(x)) ||
      !qo_sizes_compatible(qo_dim(qo_result_type(op, 0), 3), qo_dim(qo_type(filter), 2)) ||
      qo_dim(qo_operand_type(op, 0), 0) != 4)
    return qo_decline(b, "the builtin has no such form");
  return qo_replace_with_tfl(
      b, op,
      qo_tfl_convolve_transposed(b, x, qo_tfl_transpose(b, filter, QO_DIMS(2, 0, 1, 3)),
                                 qo_operand(op, 0), qo_dims_slice(strides, 1, 3),
                                 qo_attr_string(op, "padding"), qo_result_type(op, 0)));
}

static bool tf_transposed_3d_convolution_to_tfl(qo_builder *b, MlirOperation op) {
  MlirValue filter = qo_operand(op, 1), x = qo_operand(op, 2);
  qo_dims strides = qo_attr_dims(op, "strides");
  if (qo_tf_is_channels_first(op) || strides.count != 5 || !qo_is_f32(qo_type(x)) ||
      !qo_dims_all_equal(qo_attr_dims(op, "dilations"), 1) || qo_value_rank(filter) != 5 ||
      !qo_sizes_compatible(qo_dim(qo_result_type(op, 0), 4), qo_dim(qo_type(filter), 3)))
    return qo_decline(b, "the builtin has no such form");
  MlirValue shape = qo_tfl_cast(b, qo_operand(op, 0), qo_int_type(b->context, 32));
  return qo_replace_with(b, op, "tfl.conv_3d_transpose",
                         QO_VALUES(shape, filter, x, qo_tfl_none(b)),
                         QO_ATTRS({"padding", qo_attr(op, "padding")},
                                  {"stride_d", qo_i32_attr(b->context, strides.at[1])},
                                  {"stride_h", qo_i32_attr(b->context, strides.at[2])},
                                  {"stride_w", qo_i32_attr(b->context, strides.at[3])}));
}

static bool tf_pool_to_tfl(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_window window = {.sizes = qo_attr_dims(op, "ksize"), .strides = qo_attr_dims(op, "strides")};
  qo_tf_geometry geometry;
  qo_error error;
  if (!qo_tf_pool_geometry(op, qo_value_shape(x), window.sizes, window.strides, &geometry, &error))
    return qo_decline(b, "%s", error.message);
  int64_t rank = qo_value_rank(x);
  qo_dims spatial = qo_tf_spatial_axes(op, rank);
  window.input_dilations = window.window_dilations = qo_dims_filled(rank, 1);
  window.low = window.high = qo_dims_filled(rank, 0);
  for (int64_t i = 0; i < spatial.count; ++i) {
    window.low.at[spatial.at[i]] = geometry.window.low.at[i];
    window.high.at[spatial.at[i]] = geometry.window.high.at[i];
  }
  bool is_average = QO_IS_ANY(op, "tf.AvgPool", "tf.AvgPool3D");
  return qo_replace_with_tfl(
      b, op,
      qo_tfl_pool(b, is_average ? "tfl.average_pool_2d" : "tfl.max_pool_2d", x, window, NULL));
}

// MatMul(x, w), and BatchMatMul(x, w) of one matrix w -> fully_connected(x, w)
static bool tf_product_to_tfl(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), w = qo_operand(op, 1);
  int64_t rank = qo_value_rank(x);
  if (rank < 2 || qo_value_rank(w) != 2) return false;
  bool is_plain = qo_is(op, "tf.MatMul");
  qo_contraction pairs = {
      .lhs_contracting =
          QO_DIMS(qo_attr_bool(op, is_plain ? "transpose_a" : "adj_x") ? rank - 2 : rank - 1),
      .rhs_contracting = QO_DIMS(qo_attr_bool(op, is_plain ? "transpose_b" : "adj_y") ? 1 : 0)};
  return qo_rank(qo_result_type(op, 0)) == rank &&
         qo_replace_with_tfl(b, op, qo_tfl_contract(b, x, w, pairs, qo_result_type(op, 0)));
}

static bool tf_fft_to_tfl(qo_builder *b, MlirOperation op) {
  int64_t length;
  return qo_const_int(qo_operand(op, 1), &length) &&
         qo_replace_with_tfl(b, op,
                             qo_tfl_real_fft(b, qo_operand(op, 0), length, qo_result_type(op, 0)));
}

// NonMaxSuppressionV3(operands) -> NonMaxSuppressionV4(operands), which has a twin
static bool renew_suppression(qo_builder *b, MlirOperation op) {
  MlirType count = qo_tensor_type(QO_NO_DIMS, qo_int_type(b->context, 32));
  MlirOperation made =
      qo_create(b, "tf.NonMaxSuppressionV4", QO_TYPES(qo_result_type(op, 0), count),
                qo_operands(b->arena, op), QO_NO_ATTRS);
  return qo_replace(b, op, qo_result(made, 0));
}

#define PREFERRED(function, ...)                                                                   \
  (&(const qo_pattern){#function, function, QO_NAMES(__VA_ARGS__), 1})

const qo_pattern *const qo_tf_to_tfl_patterns[] = {
    QO_PATTERN(drop_tf_identity, "tf.Identity", "tf.IdentityN", "tf.StopGradient", "tf.Snapshot",
               "tf.PreventGradient", "tf.EnsureShape", "tf.CheckNumerics", "tf.NoOp", "tf.Assert",
               "tensor.cast"),
    QO_PATTERN(tf_convolution_to_tfl, "tf.Conv2D", "tf.DepthwiseConv2dNative", "tf.Conv3D"),
    QO_PATTERN(tf_transposed_convolution_to_tfl, "tf.Conv2DBackpropInput"),
    QO_PATTERN(tf_transposed_3d_convolution_to_tfl, "tf.Conv3DBackpropInputV2"),
    QO_PATTERN(tf_pool_to_tfl, "tf.MaxPool", "tf.AvgPool", "tf.MaxPool3D", "tf.AvgPool3D"),
    PREFERRED(tf_product_to_tfl, "tf.MatMul", "tf.BatchMatMul", "tf.BatchMatMulV2",
              "tf.BatchMatMulV3"),
    QO_PATTERN(tf_fft_to_tfl, "tf.RFFT"),
    QO_PATTERN(renew_suppression, "tf.NonMaxSuppressionV3"),
    QO_PATTERN_FOR_ANY_OP(tf_op_to_twin),
    NULL,
};
