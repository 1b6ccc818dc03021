#include "dialects/graph_def/export.h"

#include "dialects/graph_def/tensors.h"
#include "dialects/tf_saved_model/saved_model.h"
#include "dialects/tf_type/types.h"
#include "lib/exec/argument_names.h"
#include "lib/formats/proto.h"
#include "quant-opt/func.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// That of TensorFlow 2.19, whose ops the dialect has.
enum { GRAPH_VERSION = 2129 };

//===--- Names --------------------------------------------------------------------------------===//

char *qo_fresh_name(qo_builder *b, qo_name_set *names, const char *wanted) {
  char *stem =
      qo_arena_printf(b->arena, "%s%s", isalnum((unsigned char)*wanted) ? "" : "n", wanted);
  for (char *c = stem; *c; ++c)
    if (!isalnum((unsigned char)*c) && !strchr("_./-", *c)) *c = '_';
  int64_t *suffix = qo_map_get(&names->next_suffixes, qo_intern(b->context, qo_ref(stem)));
  char *name = stem;
  while (qo_map_get(&names->next_suffixes, qo_intern(b->context, qo_ref(name))))
    name = qo_arena_printf(b->arena, "%s_%" PRId64, stem, ++*suffix);
  qo_map_set(b->arena, &names->next_suffixes, qo_intern(b->context, qo_ref(name)),
             QO_NEW(b->arena, int64_t, 1));
  return name;
}

// With as many digits as the last has, so that the keys sort in their order.
static const char *numbered(qo_builder *b, const char *stem, int64_t index, int64_t count) {
  int digits = snprintf(NULL, 0, "%" PRId64, count - 1);
  return qo_arena_printf(b->arena, "%s_%0*" PRId64, stem, digits, index);
}

char **qo_argument_keys(qo_builder *b, MlirOperation func) {
  int64_t count = mlirFunctionTypeGetNumInputs(qo_func_type(func));
  char **keys = QO_NEW(b->arena, char *, count);
  qo_name_set taken = {0};
  for (int64_t i = 0; i < count; ++i) {
    const char *name = qo_argument_names(b->arena, func, i)[0];
    keys[i] = qo_fresh_name(b, &taken, name ? name : numbered(b, "input", i, count));
  }
  return keys;
}

// The next of "a:0,b:1", as "a" and "b:1". NULL if there is none.
static const char *take_tensor_name(qo_builder *b, const char **list) {
  size_t length = *list ? strcspn(*list, ",") : 0;
  if (!length) return NULL;
  char *name = qo_arena_copy(b->arena, *list, length);
  *list += length + strspn(*list + length, ",");
  if (qo_str_ends_with(name, ":0")) name[length - 2] = '\0';
  return name;
}

char **qo_result_keys(qo_builder *b, MlirOperation func) {
  int64_t count = mlirFunctionTypeGetNumResults(qo_func_type(func));
  char **keys = QO_NEW(b->arena, char *, count);
  qo_name_set taken = {0};
  const char *tensors = qo_as_string(qo_dict_get(qo_attr(func, "tf.entry_function"), "outputs"));
  for (int64_t i = 0; i < count; ++i) {
    MlirAttribute path = qo_result_attr(func, i, QO_INDEX_PATH);
    const char *tensor = take_tensor_name(b, &tensors);
    const char *name = qo_as_string(qo_attr_at(path, qo_list_size(path) - 1));
    if (!name) name = tensor ? tensor : numbered(b, "output", i, count);
    keys[i] = qo_fresh_name(b, &taken, name);
  }
  return keys;
}

char *qo_export_function_name(qo_exporter *e, MlirOperation func) {
  qo_builder *b = e->b;
  char *name = qo_map_get(&e->names_of_functions, func.ptr);
  if (name) return name;
  // Functions and ops share their names, and those of ops start with a capital.
  name =
      qo_arena_printf(b->arena, "%s%s", islower((unsigned char)*qo_symbol_name(func)) ? "" : "f_",
                      qo_symbol_name(func));
  for (char *c = name; *c; ++c)
    if (!isalnum((unsigned char)*c)) *c = '_';
  name = qo_fresh_name(b, &e->function_names, name);
  qo_map_set(b->arena, &e->names_of_functions, func.ptr, name);
  QO_PUSH(b->arena, &e->functions, func);
  return name;
}

//===--- Bodies -------------------------------------------------------------------------------===//

static bool export_body(qo_exporter *e, qo_written_nodes *list, MlirOperation func) {
  MlirBlock body = qo_block(func, 0);
  if (!qo_is(qo_last_op(body), "func.return"))
    return qo_op_error(func, "needs a body of one block to be written for TensorFlow");
  QO_FOR_EACH_OP(op, body)
    if (!qo_is(op, "func.return") && !qo_export_op(e, list, op)) return false;
  return true;
}

static const char *control_input(qo_builder *b, const qo_written_nodes *list) {
  return list->last_effect ? qo_arena_printf(b->arena, "^%s", list->last_effect) : NULL;
}

// It waits for the effects, since only what an output needs is run.
static Qo__NodeDef *add_output(qo_exporter *e, qo_written_nodes *list, MlirOperation func,
                               int64_t index, char *name) {
  MlirValue value = qo_operand(qo_last_op(qo_block(func, 0)), index);
  Qo__NodeDef *node =
      qo_add_node(e->b, list, name, "Identity",
                  QO_NAMES(qo_map_get(&list->tensors, value.ptr), control_input(e->b, list)));
  MlirAttribute shape = qo_tf_shape_attr(qo_type(value));
  bool ok =
      qo_export_attr(e, func, node, "T", mlirTypeAttrGet(qo_type(value))) &&
      qo_export_attr(e, func, node, "_output_shapes", qo_array_attr(e->b->context, &shape, 1));
  return ok ? node : NULL;
}

static bool check_signature(qo_builder *b, MlirOperation func) {
  qo_types sides[] = {qo_function_inputs(b->arena, qo_func_type(func)),
                      qo_function_results(b->arena, qo_func_type(func))};
  for (const qo_types *side = sides; side < sides + QO_COUNT(sides); ++side)
    for (int64_t i = 0; i < side->count; ++i)
      if (!qo_is_tensor(side->at[i]) || !qo_data_type_of_elements(side->at[i]))
        return qo_op_error(func, "takes or gives a %s, for which TensorFlow has no type",
                           qo_type_text(side->at[i]));
  for (int64_t i = 0; i < sides[0].count; ++i)
    if (!QO_IS_NULL(qo_argument_attr(func, i, QO_BOUND_INPUT)))
      return qo_op_error(func, "takes %s, but global tensors and assets are not written",
                         qo_attr_text(qo_argument_attr(func, i, QO_BOUND_INPUT)));
  return true;
}

bool qo_export_entry(qo_exporter *e, MlirOperation func, char **inputs, char **outputs) {
  qo_builder *b = e->b;
  qo_written_nodes *graph = &e->graph;
  if (!check_signature(b, func)) return false;
  qo_values arguments = qo_arguments(b->arena, qo_block(func, 0));
  int64_t result_count = mlirFunctionTypeGetNumResults(qo_func_type(func));
  for (int64_t i = 0; i < arguments.count; ++i) {
    MlirType type = qo_type(arguments.at[i]);
    inputs[i] = qo_fresh_name(b, &graph->names, inputs[i]);
    Qo__NodeDef *node = qo_add_node(b, graph, inputs[i], "Placeholder", NULL);
    qo_map_set(b->arena, &graph->tensors, arguments.at[i].ptr, inputs[i]);
    if (!qo_export_attr(e, func, node, "dtype", mlirTypeAttrGet(type)) ||
        !qo_export_attr(e, func, node, "shape", qo_tf_shape_attr(type)))
      return false;
  }
  for (int64_t i = 0; i < result_count; ++i)
    outputs[i] = qo_fresh_name(b, &graph->names, outputs[i]);
  graph->last_effect = NULL;
  if (!export_body(e, graph, func)) return false;
  for (int64_t i = 0; i < result_count; ++i)
    if (!add_output(e, graph, func, i, outputs[i])) return false;
  return true;
}

bool qo_export_initializers(qo_exporter *e, char **out_node) {
  qo_builder *b = e->b;
  qo_ops funcs = qo_initializers(b, e->module);
  *out_node = NULL;
  if (!funcs.count) return true;
  e->graph.last_effect = NULL;
  for (int64_t i = 0; i < funcs.count; ++i) {
    if (mlirFunctionTypeGetNumInputs(qo_func_type(funcs.at[i])))
      return qo_op_error(funcs.at[i], "reads a checkpoint or an asset, and those are not written");
    if (!export_body(e, &e->graph, funcs.at[i])) return false;
  }
  *out_node = qo_fresh_name(b, &e->graph.names, "init");
  qo_add_node(b, &e->graph, *out_node, "NoOp", QO_NAMES(control_input(b, &e->graph)));
  return true;
}

//===--- The library --------------------------------------------------------------------------===//

static Qo__OpDef__Arg **declare(qo_builder *b, qo_written_nodes *body, const char *stem,
                                qo_types types) {
  Qo__OpDef__Arg **args = QO_NEW(b->arena, Qo__OpDef__Arg *, types.count);
  for (int64_t i = 0; i < types.count; ++i) {
    args[i] = qo_proto_create(b->arena, &qo__op_def__arg__descriptor);
    args[i]->name = qo_fresh_name(b, &body->names, stem);
    args[i]->type = qo_data_type_of_elements(types.at[i]);
  }
  return args;
}

static Qo__StringPair *pair_of(qo_builder *b, const char *key, const char *value) {
  Qo__StringPair *pair = qo_proto_create(b->arena, &qo__string_pair__descriptor);
  pair->key = (char *)key;
  pair->value = (char *)value;
  return pair;
}

static void declare_effects(qo_builder *b, Qo__FunctionDef *function, const char *last_effect) {
  Qo__OpDef *signature = function->signature;
  signature->is_stateful = true;
  signature->n_control_output = function->n_control_ret = 1;
  signature->control_output = QO_NEW(b->arena, char *, 1);
  signature->control_output[0] = (char *)last_effect;
  function->control_ret = QO_NEW(b->arena, Qo__StringPair *, 1);
  function->control_ret[0] = pair_of(b, last_effect, last_effect);
}

static Qo__FunctionDef *export_function(qo_exporter *e, MlirOperation func) {
  qo_builder *b = e->b;
  if (!check_signature(b, func)) return NULL;
  qo_types inputs = qo_function_inputs(b->arena, qo_func_type(func));
  qo_types results = qo_function_results(b->arena, qo_func_type(func));
  qo_written_nodes body = {.is_function = true};
  Qo__FunctionDef *function = qo_proto_create(b->arena, &qo__function_def__descriptor);
  Qo__OpDef *signature = function->signature = qo_proto_create(b->arena, &qo__op_def__descriptor);
  signature->name = qo_export_function_name(e, func);
  signature->n_input_arg = (size_t)inputs.count;
  signature->input_arg = declare(b, &body, "argument", inputs);
  signature->n_output_arg = function->n_ret = (size_t)results.count;
  signature->output_arg = declare(b, &body, "result", results);
  for (int64_t i = 0; i < inputs.count; ++i)
    qo_map_set(b->arena, &body.tensors, qo_argument(qo_block(func, 0), i).ptr,
               signature->input_arg[i]->name);
  if (!export_body(e, &body, func)) return NULL;

  function->ret = QO_NEW(b->arena, Qo__StringPair *, results.count);
  for (int64_t i = 0; i < results.count; ++i) {
    MlirValue value = qo_operand(qo_last_op(qo_block(func, 0)), i);
    function->ret[i] =
        pair_of(b, signature->output_arg[i]->name, qo_map_get(&body.tensors, value.ptr));
  }
  if (body.last_effect) declare_effects(b, function, body.last_effect);
  function->node_def = body.nodes.at;
  function->n_node_def = (size_t)body.nodes.count;
  return function;
}

Qo__GraphDef *qo_export_finish(qo_exporter *e) {
  qo_arena *arena = e->b->arena;
  QO_LIST(Qo__FunctionDef *) functions = {0};
  while (functions.count < e->functions.count) {
    Qo__FunctionDef *function = export_function(e, e->functions.at[functions.count]);
    if (!function) return NULL;
    QO_PUSH(arena, &functions, function);
  }
  Qo__GraphDef *graph = qo_proto_create(arena, &qo__graph_def__descriptor);
  graph->node = e->graph.nodes.at;
  graph->n_node = (size_t)e->graph.nodes.count;
  graph->library = qo_proto_create(arena, &qo__function_def_library__descriptor);
  graph->library->function = functions.at;
  graph->library->n_function = (size_t)functions.count;
  graph->versions = qo_proto_create(arena, &qo__version_def__descriptor);
  graph->versions->producer = GRAPH_VERSION;
  return graph;
}

typedef struct {
  ProtobufCBuffer sink; // First, so that its callback can find the stream.
  FILE *stream;
} stream_sink;

static void write_bytes(ProtobufCBuffer *sink, size_t size, const uint8_t *bytes) {
  if (size) fwrite(bytes, 1, size, ((stream_sink *)sink)->stream);
}

bool qo_write_message(qo_builder *b, const ProtobufCMessage *message, FILE *stream) {
  if (protobuf_c_message_get_packed_size(message) > INT32_MAX)
    return qo_error_at(b->loc, "the %s would be over protobuf's limit of 2 GiB",
                       message->descriptor->short_name);
  stream_sink sink = {{write_bytes}, stream};
  protobuf_c_message_pack_to_buffer(message, &sink.sink);
  return true;
}
