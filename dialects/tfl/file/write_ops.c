// Writes an operator, as its row says.
#include "dialects/tfl/element_types.h"
#include "dialects/tfl/file/writer.h"

static int64_t version_of(MlirOperation op, const qo_tfl_builtin *builtin) {
  qo_dtype dtype = builtin->input < qo_operand_count(op)
                       ? qo_tfl_dtype(qo_operand_type(op, builtin->input))
                       : QO_TUPLE;
  int64_t least = dtype == QO_TUPLE ? 1 : QO_MAX(builtin->since[dtype], 1);
  return builtin->version ? QO_MAX(least, builtin->version(op)) : least;
}

static int64_t code_index(qo_tflite_writer *writer, qo_tflite_code code) {
  for (int64_t i = 0; i < writer->codes.count; ++i) {
    qo_tflite_code *known = &writer->codes.at[i];
    if (known->code != code.code ||
        (code.custom_code && !qo_str_eq(known->custom_code, code.custom_code)))
      continue;
    known->version = QO_MAX(known->version, code.version);
    return i;
  }
  QO_PUSH(writer->b->arena, &writer->codes, code);
  return writer->codes.count - 1;
}

//===--- Options ------------------------------------------------------------------------------===//

static qo_flat_part add_list(qo_tflite_writer *writer, qo_flat_type type, MlirAttribute list) {
  int64_t count = qo_list_size(list), *integers = QO_NEW(writer->b->arena, int64_t, count);
  double *numbers = QO_NEW(writer->b->arena, double, count);
  for (int64_t i = 0; i < count; ++i) {
    integers[i] = qo_int_at(list, i);
    numbers[i] = qo_float_at(list, i);
  }
  return type == QO_FLAT_F32 ? qo_flat_add_floats(writer->flat, numbers, count)
                             : qo_flat_add_ints(writer->flat, type, integers, count);
}

static qo_flat_entry entry_of(qo_tflite_writer *writer, MlirOperation op,
                              const qo_inherent_def *def) {
  const qo_tfl_option *option = qo_tfl_option_of(def);
  MlirAttribute value = qo_attr(op, def->name);
  qo_flat_entry entry = {option->field};
  const char *const *cases = option->enumeration ? option->enumeration->details : def->one_of;
  if (option->derive)
    entry.integer = option->derive(op);
  else if (option->is_list)
    entry.part = add_list(writer, option->field.type, value);
  else if (cases)
    entry.integer = qo_str_index(qo_tfl_case_name(value), cases);
  else if (option->field.type == QO_FLAT_I8)
    entry.integer = qo_tfl_type_code(qo_as_type(value));
  else if (option->field.type == QO_FLAT_STRING)
    entry.part = qo_flat_add_string(writer->flat, qo_as_string(value));
  else if (option->field.type == QO_FLAT_F32)
    entry.number = qo_as_float(value);
  else if (option->field.type == QO_FLAT_BOOL)
    entry.integer = qo_as_bool(value) ? 1 : 0;
  else
    entry.integer = qo_as_int(value);
  return entry;
}

static qo_flat_part add_options(qo_tflite_writer *writer, MlirOperation op, qo_dims subgraphs) {
  QO_LIST(qo_flat_entry) entries = {0};
  for (int64_t i = 0; i < subgraphs.count; ++i)
    QO_PUSH(writer->b->arena, &entries, (qo_flat_entry){{i, QO_FLAT_U32}, subgraphs.at[i]});
  for (const qo_inherent_def *def = qo_row(op)->attrs; def && def->name; ++def) {
    qo_flat_field field = qo_tfl_option_of(def)->field;
    if (field.id >= 0 && field.type != QO_FLAT_U32)
      QO_PUSH(writer->b->arena, &entries, entry_of(writer, op, def));
  }
  return qo_flat_add_table(writer->flat, entries.at, entries.count);
}

//===--- Tensors ------------------------------------------------------------------------------===//

static qo_tflite_tensor_entry *copy_of(qo_tflite_subgraph *graph,
                                       const qo_tflite_tensor_entry *tensor) {
  qo_tflite_tensor_entry *copy = QO_NEW(graph->writer->b->arena, qo_tflite_tensor_entry, 1);
  *copy = *tensor;
  copy->index = QO_TFLITE_NO_TENSOR;
  return copy;
}

// LiteRT starts each state at zero. NULL after an error.
static qo_tflite_tensor_entry *as_state(qo_tflite_subgraph *graph, MlirOperation op,
                                        qo_tflite_tensor_entry *first) {
  if (mlirTypeIsANone(first->type)) return first;
  bool has_offset = first->quantization.count == 1 && qo_tfl_dtype(first->type) == QO_I8;
  double zero = has_offset ? (double)first->quantization.zero_points[0] : 0;
  if (QO_IS_NULL(first->value) || !mlirAttributeIsADenseElements(first->value) ||
      !mlirDenseElementsAttrIsSplat(first->value) || qo_float_at(first->value, 0) != zero) {
    qo_op_error(op, "cannot be written: in a .tflite file its state starts as a constant of zeros");
    return NULL;
  }
  qo_tflite_tensor_entry *state = copy_of(graph, first);
  state->value = (MlirAttribute){0};
  state->is_variable = true;
  return state;
}

// Makes the zeros that LiteRT wants for a missing bias, and gives one of plain integers its scales.
static qo_tflite_tensor_entry *as_bias(qo_tflite_subgraph *graph, MlirOperation op,
                                       qo_tflite_tensor_entry *bias) {
  qo_builder *b = graph->writer->b;
  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  MlirType input = qo_operand_type(op, builtin->input), weights = qo_operand_type(op, 1);
  int64_t channels = qo_dim(qo_result_type(op, 0), -1);
  bool is_integer =
      qo_is_per_tensor(input) && qo_is_quantized(weights) && !qo_is_per_block(weights);
  if (mlirTypeIsANone(bias->type) && builtin->needs_bias && channels != QO_DYNAMIC) {
    MlirType element = is_integer ? qo_int_type(b->context, qo_bit_width(input) > 8 ? 64 : 32)
                                  : qo_f32_type(b->context);
    bias =
        qo_tflite_new_tensor(graph, qo_tensor_type(QO_DIMS(channels), element), NULL, qo_loc(op));
    bias->value = qo_splat_attr(bias->type, 0);
  }
  if (!is_integer || !qo_is_integer(bias->type) || QO_IS_NULL(bias->value)) return bias;
  bias = copy_of(graph, bias);
  qo_quantization of_weights = qo_quantization_of(b->arena, weights);
  double *scales = QO_NEW(b->arena, double, of_weights.count);
  double input_scale = qo_quantization_of(b->arena, input).scales[0];
  for (int64_t i = 0; i < of_weights.count; ++i) scales[i] = input_scale * of_weights.scales[i];
  bias->quantization =
      (qo_quantization){.count = of_weights.count,
                        .scales = scales,
                        .zero_points = QO_NEW(b->arena, int64_t, of_weights.count)};
  return bias;
}

static qo_tflite_tensor_entry *as_weights(qo_tflite_subgraph *graph, MlirOperation op,
                                          qo_tflite_tensor_entry *weights) {
  MlirType type = qo_tfl_builtin_of(op)->written_weights(graph->writer->b->arena, op);
  if (QO_IS_NULL(weights->value) || QO_SAME(type, qo_operand_type(op, 1))) return weights;
  qo_tflite_tensor_entry *written = qo_tflite_new_tensor(graph, type, weights->name, weights->loc);
  written->value = weights->value;
  return written;
}

static bool list_inputs(qo_tflite_subgraph *graph, MlirOperation op, qo_tflite_indices *indices) {
  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  qo_span bias = qo_role_of(op) == QO_ROLE_WEIGHTED ? qo_operand_group(op, "bias") : (qo_span){0};
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    qo_tflite_tensor_entry *tensor = qo_tflite_tensor_of(graph, qo_operand(op, i));
    if (builtin && qo_dims_contains(builtin->state, i)) tensor = as_state(graph, op, tensor);
    if (!tensor) return false;
    if (builtin && builtin->written_weights && i == 1) tensor = as_weights(graph, op, tensor);
    if (bias.count > 0 && i == bias.first) tensor = as_bias(graph, op, tensor);
    QO_PUSH(graph->writer->b->arena, indices, qo_tflite_index_of(graph, tensor));
  }
  // Not all kernels take a missing bias for one that is left out.
  if (bias.count > 0 && indices->at && indices->at[bias.first] == QO_TFLITE_NO_TENSOR &&
      !qo_is(op, "tfl.fully_connected"))
    --indices->count;
  return true;
}

static qo_flat_part add_intermediates(qo_tflite_subgraph *graph, MlirOperation op,
                                      const char *const *names) {
  qo_dims indices = QO_NO_DIMS;
  for (; names && *names && qo_has_attr(op, *names); ++names) {
    MlirType type = qo_tensor_type(QO_DIMS(0), qo_element_type(qo_as_type(qo_attr(op, *names))));
    qo_dims_push(&indices,
                 qo_tflite_index_of(graph, qo_tflite_new_tensor(graph, type, *names, qo_loc(op))));
  }
  if (indices.count == 0) return (qo_flat_part){0};
  return qo_flat_add_ints(graph->writer->flat, QO_FLAT_I32, indices.at, indices.count);
}

bool qo_tflite_write_op(qo_tflite_subgraph *graph, MlirOperation op, qo_values passed,
                        qo_dims subgraphs) {
  qo_tflite_writer *writer = graph->writer;
  qo_arena *arena = writer->b->arena;
  qo_flat_builder *flat = writer->flat;
  qo_tflite_indices inputs = {0}, outputs = {0};
  if (!list_inputs(graph, op, &inputs)) return false;
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    // An op of a function that is called twice is written twice.
    qo_map_set(arena, &graph->tensors_by_value, qo_result(op, i).ptr, NULL);
    QO_PUSH(arena, &outputs,
            qo_tflite_index_of(graph, qo_tflite_tensor_of(graph, qo_result(op, i))));
  }
  for (int64_t i = 0; i < passed.count; ++i) {
    qo_tflite_tensor_entry *tensor = qo_tflite_tensor_of(graph, passed.at[i]);
    QO_PUSH(arena, &inputs, qo_tflite_index_of(graph, tensor));
    if (qo_is(op, "tfl.while"))
      QO_PUSH(
          arena, &outputs,
          qo_tflite_index_of(graph, qo_tflite_new_tensor(graph, tensor->type, NULL, tensor->loc)));
  }

  const qo_tfl_builtin *builtin = qo_tfl_builtin_of(op);
  qo_tflite_code code =
      builtin ? (qo_tflite_code){builtin->code, version_of(op, builtin)}
              : (qo_tflite_code){QO_TFLITE_CUSTOM, 1, qo_attr_string(op, "custom_code")};
  MlirStringRef bytes = qo_tfl_as_bytes(qo_attr(op, "custom_option"));
  qo_flat_part none = {0},
               custom = bytes.length ? qo_flat_add_bytes(flat, bytes.data, bytes.length) : none;
  qo_flat_part options = builtin && builtin->options ? add_options(writer, op, subgraphs) : none;
  qo_flat_part intermediates =
      add_intermediates(graph, op, builtin ? builtin->intermediates : NULL);
  qo_flat_part taken = qo_flat_add_ints(flat, QO_FLAT_I32, inputs.at, inputs.count);
  qo_flat_part given = qo_flat_add_ints(flat, QO_FLAT_I32, outputs.at, outputs.count);
  QO_PUSH(arena, &graph->ops,
          QO_FLAT_ADD_TABLE(flat, {qo_tflite.op.code_index, code_index(writer, code)},
                            {qo_tflite.op.inputs, .part = taken},
                            {qo_tflite.op.outputs, .part = given},
                            {qo_tflite.op.options, .part = options},
                            {qo_tflite.op.custom_options, .part = custom},
                            {qo_tflite.op.intermediates, .part = intermediates},
                            {qo_tflite.op.options_tag, builtin ? builtin->options : 0}));
  return true;
}
