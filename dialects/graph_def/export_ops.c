// An op as a node.
#include "dialects/graph_def/export.h"

#include "dialects/tf_type/types.h"
#include "lib/formats/proto.h"
#include "quant-opt/func.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  qo_exporter *exporter;
  qo_builder *b;
  qo_written_nodes *list;
  MlirOperation op;
  const Qo__OpDef *signature; // NULL for an unknown op.
  Qo__NodeDef *node;
} writer;

static bool set(const writer *w, const char *name, MlirAttribute value) {
  return qo_export_attr(w->exporter, w->op, w->node, name, value);
}

static MlirAttribute list_of(qo_builder *b, qo_values values, MlirAttribute (*describe)(MlirType)) {
  MlirAttribute *items = QO_NEW(b->arena, MlirAttribute, values.count);
  for (int64_t i = 0; i < values.count; ++i) items[i] = describe(qo_type(values.at[i]));
  return qo_array_attr(b->context, items, values.count);
}

//===--- What the signature derives -----------------------------------------------------------===//

static bool is_variadic(const Qo__OpDef__Arg *group) {
  return *group->number_attr || *group->type_list_attr;
}

// Lists have equal lengths, unless `segments` says otherwise. NULL if the values do not fit.
static qo_values *split(qo_builder *b, qo_values values, Qo__OpDef__Arg *const *groups,
                        size_t count, MlirAttribute segments) {
  int64_t lists = 0, start = 0;
  for (size_t i = 0; i < count; ++i) lists += is_variadic(groups[i]) ? 1 : 0;
  int64_t length = lists ? (values.count - ((int64_t)count - lists)) / lists : 0;
  qo_values *parts = QO_NEW(b->arena, qo_values, (int64_t)count);
  for (size_t i = 0; i < count; ++i) {
    int64_t size = QO_IS_NULL(segments) ? length : qo_int_at(segments, (int64_t)i);
    if (!is_variadic(groups[i])) size = 1;
    if (size < 0 || size > values.count - start) return NULL;
    parts[i] = qo_values_slice(values, start, start + size);
    start += size;
  }
  return start == values.count ? parts : NULL;
}

static bool describe_group(const writer *w, const Qo__OpDef__Arg *group, qo_values values) {
  if (*group->type_list_attr)
    return set(w, group->type_list_attr, list_of(w->b, values, mlirTypeAttrGet));
  if (*group->number_attr && !set(w, group->number_attr, qo_i64_attr(w->b->context, values.count)))
    return false;
  return !*group->type_attr || !values.count ||
         set(w, group->type_attr, mlirTypeAttrGet(qo_type(values.at[0])));
}

static void name_results(const writer *w, qo_values results, const char *group, int64_t first) {
  for (int64_t i = 0; i < results.count; ++i) {
    const char *name = w->node->name;
    if (w->list->is_function)
      name = qo_arena_printf(w->b->arena, "%s:%s:%" PRId64, name, group, i);
    else if (first + i)
      name = qo_arena_printf(w->b->arena, "%s:%" PRId64, name, first + i);
    qo_map_set(w->b->arena, &w->list->tensors, results.at[i].ptr, (void *)name);
  }
}

static bool follow_signature(const writer *w) {
  qo_builder *b = w->b;
  const Qo__OpDef *signature = w->signature;
  qo_values results = qo_results(b->arena, w->op);
  if (!signature) {
    name_results(w, results, "output", 0);
    return !w->list->is_function || !results.count ||
           qo_op_error(w->op, "is no op of TensorFlow's, so a function cannot name its results");
  }
  qo_values *inputs = split(b, qo_operands(b->arena, w->op), signature->input_arg,
                            signature->n_input_arg, qo_attr(w->op, "operandSegmentSizes"));
  qo_values *outputs = split(b, results, signature->output_arg, signature->n_output_arg,
                             qo_attr(w->op, "resultSegmentSizes"));
  if (!inputs || !outputs)
    return qo_op_error(w->op, "does not have the operands and results of TensorFlow's %s",
                       w->node->op);
  for (size_t i = 0; i < signature->n_input_arg; ++i)
    if (!describe_group(w, signature->input_arg[i], inputs[i])) return false;
  int64_t first = 0;
  for (size_t i = 0; i < signature->n_output_arg; first += outputs[i++].count) {
    if (!describe_group(w, signature->output_arg[i], outputs[i])) return false;
    name_results(w, outputs[i], signature->output_arg[i]->name, first);
  }
  return true;
}

//===--- The other attributes -----------------------------------------------------------------===//

static bool is_call(MlirOperation op) { return QO_IS_ANY(op, "func.call", "tf.LegacyCall"); }

// NULL for an attribute that only MLIR or the quantizer has a use for.
static const char *name_in_graph(const char *name) {
  if (qo_str_eq(name, "strtemplate")) return "template";
  if (qo_str_eq(name, "callee")) return "f";
  if (*name == '_') return qo_str_starts_with(name, "_Xla") || strstr(name, "_tpu") ? name : NULL;
  bool is_ours =
      strchr(name, '.') ||
      qo_str_index(name, QO_NAMES("device", "attr_map", "is_stateless", "shape_invariant",
                                  "operandSegmentSizes", "resultSegmentSizes", "arg_attrs",
                                  "res_attrs", "no_inline")) >= 0;
  return is_ours ? NULL : name;
}

static bool copy_attrs(const writer *w) {
  QO_FOR_EACH_OF(attr, qo_op_attrs(w->b->arena, w->op)) {
    const char *name = name_in_graph(attr.name);
    if (name && !set(w, name, attr.value)) return false;
  }
  const char *device = qo_as_string(qo_attr(w->op, "device"));
  if (device) w->node->device = (char *)device;
  return true;
}

// Those that MLIR holds in the types of the results.
static bool add_attrs_of_types(const writer *w) {
  MlirOperation op = w->op;
  MlirType held = qo_tf_subtype(qo_result_type(op, 0), 0);
  if (qo_is(op, "tf.VarHandleOp"))
    return set(w, "dtype", mlirTypeAttrGet(held)) && set(w, "shape", qo_tf_shape_attr(held));
  if (QO_IS_ANY(op, "tf.TensorListReserve", "tf.EmptyTensorList") && !QO_IS_NULL(held))
    return set(w, "element_dtype", mlirTypeAttrGet(held));
  bool is_control_flow = QO_IS_ANY(op, "tf.While", "tf.If", "tf.Case");
  bool hides_shapes = !w->signature || is_call(op) || qo_callee_name(op);
  if (!is_control_flow && !hides_shapes) return true;
  return set(w, is_control_flow ? "output_shapes" : "_output_shapes",
             list_of(w->b, qo_results(w->b->arena, op), qo_tf_shape_attr));
}

//===--- Nodes --------------------------------------------------------------------------------===//

// NULL for an op of another dialect.
static const char *op_in_graph(qo_builder *b, MlirOperation op) {
  if (qo_is_constant_op(op) && qo_is_tensor(qo_result_type(op, 0))) return "Const";
  if (is_call(op)) return qo_is_pure(op) ? "PartitionedCall" : "StatefulPartitionedCall";
  if (!qo_in_dialect(op, "tf") || mlirOperationGetNumRegions(op)) return NULL;
  const char *name = qo_name(op) + strlen("tf.");
  bool is_stateless =
      QO_IS_ANY(op, "tf.While", "tf.If", "tf.Case") && qo_attr_bool(op, "is_stateless");
  return is_stateless ? qo_arena_printf(b->arena, "Stateless%s", name) : name;
}

Qo__NodeDef *qo_add_node(qo_builder *b, qo_written_nodes *list, char *name, const char *op,
                         const char *const *inputs) {
  Qo__NodeDef *node = qo_proto_create(b->arena, &qo__node_def__descriptor);
  node->name = name;
  node->op = (char *)op;
  while (inputs && inputs[node->n_input]) ++node->n_input;
  node->input = QO_NEW(b->arena, char *, (int64_t)node->n_input);
  for (size_t i = 0; i < node->n_input; ++i) node->input[i] = (char *)inputs[i];
  QO_PUSH(b->arena, &list->nodes, node);
  return node;
}

bool qo_export_op(qo_exporter *e, qo_written_nodes *list, MlirOperation op) {
  qo_builder *b = e->b;
  const char *kind = op_in_graph(b, op), *name = qo_loc_name(qo_loc(op));
  if (!kind) return qo_op_error(op, "has no counterpart in a graph of TensorFlow's");
  int64_t count = qo_operand_count(op);
  const char **inputs = QO_NEW(b->arena, const char *, count + 2);
  for (int64_t i = 0; i < count; ++i) inputs[i] = qo_map_get(&list->tensors, qo_operand(op, i).ptr);
  bool has_effect = !qo_is_pure(op) && !qo_has_trait(op, QO_ALLOCATES);
  if (has_effect && list->last_effect)
    inputs[count] = qo_arena_printf(b->arena, "^%s", list->last_effect);

  name = name ? qo_arena_copy(b->arena, name, strcspn(name, "@")) : kind;
  writer w = {e,
              b,
              list,
              op,
              qo_signature_of(b, &e->signatures, kind),
              qo_add_node(b, list, qo_fresh_name(b, &list->names, name), kind, inputs)};
  if (has_effect) list->last_effect = w.node->name;
  return follow_signature(&w) && add_attrs_of_types(&w) && copy_attrs(&w);
}
