// Writes functions and regions as subgraphs. LiteRT has no calls, so those are inlined.
#include "dialects/tfl/file/writer.h"
#include "lib/ir/limits.h"
#include "quant-opt/func.h"

#include <inttypes.h>

enum { MAX_DEPTH = 128 };

static bool write_block(qo_tflite_subgraph *graph, MlirBlock block);

static void bind(qo_tflite_subgraph *graph, MlirValue value, qo_tflite_tensor_entry *tensor) {
  qo_map_set(graph->writer->b->arena, &graph->tensors_by_value, value.ptr, tensor);
}

int64_t qo_tflite_reserve_subgraph(qo_tflite_writer *writer) {
  QO_PUSH(writer->b->arena, &writer->subgraphs, (qo_flat_part){0});
  return writer->subgraphs.count - 1;
}

static void list_tensors(qo_tflite_subgraph *graph, qo_values values, const char *const *names,
                         qo_tflite_indices *indices) {
  for (int64_t i = 0; i < values.count; ++i) {
    qo_tflite_tensor_entry *tensor = qo_tflite_tensor_of(graph, values.at[i]);
    if (names) tensor->name = names[i];
    QO_PUSH(graph->writer->b->arena, indices, qo_tflite_index_of(graph, tensor));
  }
}

// It also takes `passed`, and gives `returned`, after what the block does.
static bool write_subgraph(qo_tflite_writer *writer, int64_t index, const char *name,
                           MlirBlock block, qo_values passed, qo_values returned,
                           qo_tflite_ports *ports) {
  qo_arena *arena = writer->b->arena;
  qo_tflite_subgraph graph = {writer};
  qo_values inputs = qo_values_concat(arena, qo_arguments(arena, block), passed);
  list_tensors(&graph, inputs, NULL, &ports->inputs);
  if (!write_block(&graph, block)) return false;
  list_tensors(&graph, qo_values_concat(arena, qo_operands(arena, qo_last_op(block)), returned),
               ports->output_names, &ports->outputs);
  for (int64_t i = 0; ports->input_names && i < inputs.count; ++i)
    qo_tflite_tensor_of(&graph, inputs.at[i])->name = ports->input_names[i];

  qo_flat_builder *flat = writer->flat;
  qo_flat_part tensors;
  if (writer->foreign_ops.count > 0) return true;
  if (!qo_tflite_write_tensors(&graph, &tensors)) return false;
  qo_flat_part taken = qo_flat_add_ints(flat, QO_FLAT_I32, ports->inputs.at, ports->inputs.count);
  qo_flat_part given = qo_flat_add_ints(flat, QO_FLAT_I32, ports->outputs.at, ports->outputs.count);
  qo_flat_part ops = qo_flat_add_parts(flat, graph.ops.at, graph.ops.count);
  qo_flat_part title = qo_flat_add_string(flat, name);
  writer->subgraphs.at[index] = QO_FLAT_ADD_TABLE(
      flat, {qo_tflite.subgraph.tensors, .part = tensors},
      {qo_tflite.subgraph.inputs, .part = taken}, {qo_tflite.subgraph.outputs, .part = given},
      {qo_tflite.subgraph.ops, .part = ops}, {qo_tflite.subgraph.name, .part = title});
  return true;
}

// Null after an error.
static MlirBlock body_of(MlirOperation func) {
  MlirBlock block = qo_block(func, 0);
  if (!QO_IS_NULL(block) && QO_IS_NULL(mlirBlockGetNextInRegion(block))) return block;
  qo_op_error(func, "must have a single block to be written as .tflite");
  return (MlirBlock){0};
}

bool qo_tflite_write_function(qo_tflite_writer *writer, MlirOperation func, int64_t index,
                              qo_tflite_ports *ports) {
  MlirBlock block = body_of(func);
  return !QO_IS_NULL(block) && write_subgraph(writer, index, qo_symbol_name(func), block,
                                              QO_NO_VALUES, QO_NO_VALUES, ports);
}

//===--- Ops that run others ------------------------------------------------------------------===//

static bool inline_call(qo_tflite_subgraph *graph, MlirOperation call) {
  qo_tflite_writer *writer = graph->writer;
  MlirBlock block = body_of(qo_callee(writer->b, call));
  if (QO_IS_NULL(block)) return false;
  QO_FOR_EACH_OP(op, block) ++writer->inlined_ops;
  if (writer->inlined_ops > qo_limit(writer->b->context, QO_MAX_INLINED_OPS))
    return qo_op_error(call, "cannot be inlined within the limit, which --max-inlined-ops raises");
  for (int64_t i = 0; i < qo_operand_count(call); ++i)
    bind(graph, qo_argument(block, i), qo_tflite_tensor_of(graph, qo_operand(call, i)));
  if (!write_block(graph, block)) return false;
  for (int64_t i = 0; i < qo_result_count(call); ++i)
    bind(graph, qo_result(call, i), qo_tflite_tensor_of(graph, qo_operand(qo_last_op(block), i)));
  return true;
}

// What the regions of `op` use from outside, but for what each subgraph can have a copy of.
static qo_values captures_of(qo_arena *arena, MlirOperation op) {
  qo_ops within = qo_collect(arena, op, NULL);
  qo_map seen = {0};
  QO_LIST(MlirValue) captures = {0};
  for (int64_t i = 0; i < within.count; ++i)
    qo_map_set(arena, &seen, mlirOperationGetBlock(within.at[i]).ptr, op.ptr);
  for (int64_t i = 0; i < within.count; ++i) {
    for (int64_t k = 0; k < qo_operand_count(within.at[i]); ++k) {
      MlirValue value = qo_operand(within.at[i], k);
      MlirOperation def = qo_def(value);
      MlirBlock home = qo_home_block(value);
      if (qo_map_get(&seen, home.ptr) || qo_map_get(&seen, value.ptr) || qo_is_constant_op(def) ||
          qo_is(def, "tfl.no_value"))
        continue;
      qo_map_set(arena, &seen, value.ptr, op.ptr);
      QO_PUSH(arena, &captures, value);
    }
  }
  return (qo_values){captures.at, captures.count};
}

// A region that starts with a call goes by the name of that function.
static const char *region_name(qo_arena *arena, MlirBlock block, int64_t index) {
  const char *callee = qo_callee_name(qo_first_op(block));
  return callee ? callee : qo_arena_printf(arena, "region_%" PRId64, index);
}

static bool write_control_flow(qo_tflite_subgraph *graph, MlirOperation op) {
  qo_tflite_writer *writer = graph->writer;
  qo_values passed = captures_of(writer->b->arena, op);
  qo_dims subgraphs = QO_NO_DIMS;
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    int64_t index = qo_tflite_reserve_subgraph(writer);
    bool is_loop_body = qo_is(op, "tfl.while") && i == 1;
    qo_dims_push(&subgraphs, index);
    if (!write_subgraph(writer, index, region_name(writer->b->arena, qo_block(op, i), index),
                        qo_block(op, i), passed, is_loop_body ? passed : QO_NO_VALUES,
                        &(qo_tflite_ports){0}))
      return false;
  }
  return qo_tflite_write_op(graph, op, passed, subgraphs);
}

static bool write_call_once(qo_tflite_subgraph *graph, MlirOperation op) {
  qo_tflite_writer *writer = graph->writer;
  MlirOperation func = qo_lookup(writer->b, op, qo_as_symbol(qo_attr(op, "session_init_function")));
  int64_t *index = qo_map_get(&writer->subgraphs_by_function, func.ptr);
  if (!index) {
    index = QO_NEW(writer->b->arena, int64_t, 1);
    *index = qo_tflite_reserve_subgraph(writer);
    qo_map_set(writer->b->arena, &writer->subgraphs_by_function, func.ptr, index);
    if (!qo_tflite_write_function(writer, func, *index, &(qo_tflite_ports){0})) return false;
  }
  return qo_tflite_write_op(graph, op, QO_NO_VALUES, QO_DIMS(*index));
}

static bool write_any_op(qo_tflite_subgraph *graph, MlirOperation op) {
  if (qo_is(op, "func.call")) return inline_call(graph, op);
  if (qo_is(op, "tfl.call_once")) return write_call_once(graph, op);
  if (qo_is(op, "quantfork.stats")) {
    qo_tflite_tensor_entry *tensor = qo_tflite_tensor_of(graph, qo_operand(op, 0));
    tensor->range = qo_attr(op, "layerStats");
    bind(graph, qo_result(op, 0), tensor);
    return true;
  }
  if (qo_tfl_builtin_of(op) && mlirOperationGetNumRegions(op) > 0)
    return write_control_flow(graph, op);
  if (qo_tfl_builtin_of(op) || qo_is(op, "tfl.custom"))
    return qo_tflite_write_op(graph, op, QO_NO_VALUES, QO_NO_DIMS);
  if (!qo_is_constant_op(op) && !QO_IS_ANY(op, "tfl.no_value", "tfl.yield", "func.return"))
    QO_PUSH(graph->writer->b->arena, &graph->writer->foreign_ops, op);
  return true;
}

static bool write_block(qo_tflite_subgraph *graph, MlirBlock block) {
  if (++graph->writer->depth > MAX_DEPTH)
    return qo_op_error(
        mlirBlockGetParentOperation(block),
        "cannot be written: it calls itself, or lies within more than %d calls and regions",
        MAX_DEPTH);
  QO_FOR_EACH_OP(op, block)
    if (!write_any_op(graph, op)) return false;
  --graph->writer->depth;
  return true;
}
