// constant with a scale for each block -> reshape((dequantize(levels) - zero_points) * scales)
//
// The schema has such blocks, but LiteRT 2.19 crashes on them. This way the levels stay packed.
#include "dialects/tfl/file/writer.h"

static MlirValue parameters(qo_builder *b, qo_tensor *vector, qo_dims shape) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirAttribute value =
      qo_tensor_attr(b->context, qo_reshape(ws, qo_convert(ws, vector, QO_F32), shape));
  return qo_tfl_build_constant(b, mlirAttributeGetType(value), value);
}

// Null if its elements cannot be read.
static MlirValue real_values(qo_builder *b, MlirValue constant) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirType type = qo_type(constant);
  qo_codec codec = qo_codec_of(ws, b->arena, type);
  qo_quantization q = codec.of;
  qo_dims shape = qo_shape(type), split = QO_NO_DIMS, grid = QO_NO_DIMS;
  if (!codec.scales || !qo_quantization_fits(q, shape)) return (MlirValue){0};
  // Each axis becomes one for its blocks and one for the places in them, where those are several.
  for (int64_t axis = 0; axis < q.grid.count; ++axis) {
    int64_t blocks = q.grid.at[axis], size = shape.at[axis] / blocks;
    if (blocks != 1) qo_dims_push(&split, blocks);
    if (blocks != 1) qo_dims_push(&grid, blocks);
    if (size != 1) qo_dims_push(&split, size);
    if (size != 1) qo_dims_push(&grid, 1);
  }
  MlirAttribute levels =
      qo_tensor_attr(b->context, qo_reshape(ws, qo_const_tensor(b, constant), split));
  if (QO_IS_NULL(levels)) return (MlirValue){0};

  qo_quantization plain = {
      q.bits,     q.is_signed, .storage_min = q.storage_min, .storage_max = q.storage_max,
      .axis = -1, .count = 1,  .scales = &(double){1},       .zero_points = &(int64_t){0}};
  MlirType f32 = qo_f32_type(b->context), real = qo_tensor_type(split, f32);
  MlirValue x =
      qo_tfl_build_constant(b, qo_tensor_type(split, qo_quantized_type(f32, plain)), levels);
  x = qo_build(b, "tfl.dequantize", real, QO_VALUES(x), QO_NO_ATTRS);
  if (qo_has_zero_point(q))
    x = qo_build_binary(b, "tfl.sub", x, parameters(b, codec.zero_points, grid));
  x = qo_build_binary(b, "tfl.mul", x, parameters(b, codec.scales, grid));
  MlirValue sizes =
      qo_build_constant(b, "tfl.pseudo_const", qo_int_vector_attr(b->context, 32, shape));
  return qo_build(b, "tfl.reshape", qo_tensor_type(shape, f32), QO_VALUES(x, sizes), QO_NO_ATTRS);
}

static bool expand(qo_builder *b, MlirOperation constant) {
  MlirValue levels = qo_result(constant, 0);
  qo_ops users = qo_users(b->arena, levels);
  for (int64_t i = 0; i < users.count; ++i)
    if (!qo_tfl_builtin_of(users.at[i]) || !qo_is_f32(qo_result_type(users.at[i], 0)))
      return qo_op_error(users.at[i],
                         "cannot be written: LiteRT takes blocks of scales only in ops on floats");
  qo_insert_before(b, constant);
  MlirValue real = real_values(b, levels);
  if (QO_IS_NULL(real))
    return qo_op_error(constant, "cannot be written: its elements cannot be read");
  qo_replace(b, constant, real);
  users = qo_users(b->arena, real);
  for (int64_t i = 0; i < users.count; ++i)
    if (qo_is(users.at[i], "tfl.dequantize")) qo_replace(b, users.at[i], real);
  return true;
}

bool qo_tflite_expand_blocks(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(constant, qo_collect(b->arena, module, "tfl.pseudo_qconst"))
    if (qo_is_per_block(qo_result_type(constant, 0)) && !expand(b, constant)) return false;
  return true;
}
