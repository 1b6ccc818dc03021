// The fields of a .tflite file, with the numbers that LiteRT's schema (version 3) gives them. Those
// of the ops' options are in the ops' rows.
#ifndef QO_DIALECTS_TFL_FILE_SCHEMA_H
#define QO_DIALECTS_TFL_FILE_SCHEMA_H

#include "lib/bridge/flatbuffers/tables.h"

#define QO_TFLITE_IDENTIFIER "TFL3"

enum {
  QO_TFLITE_VERSION = 3,
  QO_TFLITE_NO_TENSOR = -1,
  // Builtin codes without a row, and the highest that fits the byte of older files.
  QO_TFLITE_CUSTOM = 32,
  QO_TFLITE_DENSIFY = 124,
  QO_TFLITE_HIGHEST_SHORT_CODE = 127,
  QO_TFLITE_BLOCKWISE = 2, // Among the details of a quantization.
};

typedef struct {
  struct {
    qo_flat_field version, codes, subgraphs, description, buffers, metadata, signatures;
  } model;
  struct {
    qo_flat_field short_code, custom_code, version, code;
  } code;
  struct {
    qo_flat_field tensors, inputs, outputs, ops, name;
  } subgraph;
  struct {
    qo_flat_field code_index, inputs, outputs, options_tag, options, custom_options, intermediates,
        custom_offset, custom_size;
  } op;
  struct {
    qo_flat_field new_shape;
  } reshape;
  struct {
    qo_flat_field shape, type, buffer, name, quantization, is_variable, sparsity, signature,
        has_rank;
  } tensor;
  struct {
    qo_flat_field min, max, scales, zero_points, details_tag, details, axis;
  } quantization;
  struct {
    qo_flat_field scales, zero_points, size; // The first two are tensors.
  } blockwise;
  struct {
    qo_flat_field order, block_axes, levels;
  } sparsity;
  struct {
    qo_flat_field is_sparse, size, segments_tag, segments, indices_tag, indices;
  } level;
  struct {
    qo_flat_field data, offset, size; // The last two are for data behind the FlatBuffer.
  } buffer;
  struct {
    qo_flat_field name, buffer;
  } metadata;
  struct {
    qo_flat_field inputs, outputs, key, subgraph;
  } signature;
  struct {
    qo_flat_field name, tensor;
  } port;
} qo_tflite_schema;

extern const qo_tflite_schema qo_tflite;

#endif
