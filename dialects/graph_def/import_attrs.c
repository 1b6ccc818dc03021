// The attributes of a node as those of an op.
#include "dialects/graph_def/scope.h"

#include "dialects/graph_def/tensors.h"
#include "dialects/tf_type/types.h"
#include "lib/ir/registry.h"

#define KIND(name) QO__ATTR_VALUE__VALUE_##name

typedef struct {
  qo_import_scope *scope;
  MlirContext context;
  const qo_node *node;
  const char *name;
} reader;

// These give null after an error.

static MlirAttribute refuse(const reader *r, const char *reason) {
  qo_node_error(r->node, "has an attribute '%s' that cannot be read: %s", r->name, reason);
  return (MlirAttribute){0};
}

static MlirAttribute read_string(const reader *r, ProtobufCBinaryData bytes) {
  return mlirStringAttrGet(r->context,
                           (MlirStringRef){bytes.len ? (const char *)bytes.data : "", bytes.len});
}

static MlirAttribute read_type(const reader *r, Qo__DataType type) {
  MlirType element = qo_element_of_data_type(r->context, type);
  return QO_IS_NULL(element) ? refuse(r, "it is no valid type") : mlirTypeAttrGet(element);
}

static MlirAttribute read_shape(const reader *r, const Qo__TensorShapeProto *shape) {
  return qo_tf_shape_attr(qo_type_of_shape_proto(shape, qo_f32_type(r->context)));
}

static MlirAttribute read_tensor(const reader *r, const Qo__TensorProto *tensor) {
  qo_error error;
  MlirAttribute attr = qo_attr_of_tensor_proto(r->context, tensor, &error);
  return QO_IS_NULL(attr) ? refuse(r, error.message) : attr;
}

static MlirAttribute read_function(const reader *r, const Qo__NameAttrList *function) {
  return qo_import_function(r->scope, r->node, function->name);
}

static MlirAttribute read_list(const reader *r, const Qo__AttrValue__List *list) {
  qo_arena *arena = r->scope->b->arena;
  QO_LIST(MlirAttribute) items = {0};
#define READ_ALL(field, read, from)                                                                \
  for (size_t i = 0; i < list->n_##field; ++i) {                                                   \
    MlirAttribute item = read(from, list->field[i]);                                               \
    if (QO_IS_NULL(item)) return item;                                                             \
    QO_PUSH(arena, &items, item);                                                                  \
  }
  READ_ALL(s, read_string, r)
  READ_ALL(i, qo_i64_attr, r->context)
  READ_ALL(f, qo_f32_attr, r->context)
  READ_ALL(b, qo_bool_attr, r->context)
  READ_ALL(type, read_type, r)
  READ_ALL(shape, read_shape, r)
  READ_ALL(tensor, read_tensor, r)
  READ_ALL(func, read_function, r)
  return qo_array_attr(r->context, items.at, items.count);
}

static MlirAttribute read_value(const reader *r, const Qo__AttrValue *value) {
  switch (value->value_case) {
  case KIND(S): return read_string(r, value->s);
  case KIND(I): return qo_i64_attr(r->context, value->i);
  case KIND(F): return qo_f32_attr(r->context, value->f);
  case KIND(B): return qo_bool_attr(r->context, value->b);
  case KIND(TYPE): return read_type(r, value->type);
  case KIND(SHAPE): return read_shape(r, value->shape);
  case KIND(TENSOR): return read_tensor(r, value->tensor);
  case KIND(FUNC): return read_function(r, value->func);
  case KIND(LIST): return read_list(r, value->list);
  case KIND(PLACEHOLDER): return refuse(r, "it belongs to a template");
  default: return qo_array_attr(r->context, NULL, 0); // Old writers leave an empty list unset.
  }
}

// These describe the graph that the node was in.
static bool is_bookkeeping(const char *name) {
  return qo_str_index(name, QO_NAMES("", "_output_shapes", "_class", "_handle_dtypes",
                                     "_handle_shapes", "_has_manual_control_dependencies",
                                     "_acd_function_control_output", "_read_only_resource_inputs",
                                     "_collective_manager_ids", "_user_specified_name")) >= 0;
}

static bool read_attrs(qo_import_scope *scope, const qo_node *node, qo_attrs *out_attrs) {
  qo_builder *b = scope->b;
  const Qo__NodeDef *def = node->def;
  const Qo__OpDef *signature = qo_signature_of(b, &node->graph->file->signatures, def->op);
  const qo_op_def *row = qo_find_row(qo_arena_printf(b->arena, "tf.%s", def->op), false);
  QO_LIST(qo_named_attr) attrs = {0};
  for (size_t i = 0; i < def->n_attr; ++i) {
    const Qo__AttrPair *pair = def->attr[i];
    bool is_derived = signature && qo_signature_derives(signature, pair->key);
    if (!pair->value || is_bookkeeping(pair->key) || (is_derived && !qo_row_attr(row, pair->key)))
      continue;
    MlirAttribute value = read_value(&(reader){scope, b->context, node, pair->key}, pair->value);
    if (QO_IS_NULL(value)) return false;
    QO_PUSH(b->arena, &attrs, (qo_named_attr){pair->key, value});
  }
  if (*def->device)
    QO_PUSH(b->arena, &attrs, (qo_named_attr){"device", qo_string_attr(b->context, def->device)});
  *out_attrs = (qo_attrs){attrs.at, attrs.count};
  return true;
}

// A function that is inlined many times has its constants read once.
bool qo_import_attrs(qo_import_scope *scope, const qo_node *node, qo_attrs *out_attrs) {
  qo_attrs *attrs = qo_map_get(&scope->importer->attrs, node);
  if (!attrs) {
    attrs = QO_NEW(scope->b->arena, qo_attrs, 1);
    if (!read_attrs(scope, node, attrs)) return false;
    qo_map_set(scope->b->arena, &scope->importer->attrs, node, attrs);
  }
  *out_attrs = *attrs;
  return true;
}
