// Reads an operator, as its row says.
#include "dialects/tfl/element_types.h"
#include "dialects/tfl/file/reader.h"
#include "lib/ir/hooks.h"
#include "quant-opt/func.h"

#include "mlir-c/Dialect/Quant.h"

#include <inttypes.h>

typedef struct {
  qo_tflite_graph *graph;
  qo_builder *b;
  qo_flat_table table, options;
  qo_flat_vector inputs, outputs;
  const qo_op_def *row; // NULL for a custom op.
  QO_LIST(MlirValue) operands;
  QO_LIST(qo_named_attr) attrs;
} pending_op;

static const qo_op_def *find_row(int64_t code) {
  for (const qo_op_def *const *table = qo_tfl_dialect.op_tables; *table; ++table)
    for (const qo_op_def *row = *table; row->name; ++row)
      if (row->evaluate == qo_tfl_evaluate && ((const qo_tfl_builtin *)row->details)->code == code)
        return row;
  return NULL;
}

static const qo_tfl_builtin *builtin_of(const pending_op *op) {
  static const qo_tfl_builtin custom = {0};
  return op->row ? op->row->details : &custom;
}

static void add_attr(pending_op *op, const char *name, MlirAttribute value) {
  QO_PUSH(op->b->arena, &op->attrs, (qo_named_attr){name, value});
}

//===--- Operands -----------------------------------------------------------------------------===//

static MlirValue no_value(pending_op *op) {
  if (QO_IS_NULL(op->graph->no_value))
    op->graph->no_value =
        qo_build(op->b, "tfl.no_value", mlirNoneTypeGet(op->b->context), QO_NO_VALUES,
                 QO_ATTRS({"value", mlirUnitAttrGet(op->b->context)}));
  return op->graph->no_value;
}

// Older files have the shape among the options, where [0] stands for a scalar.
static void complete_reshape(pending_op *op) {
  MlirType given = op->operands.count == 2 ? qo_type(op->operands.at[1]) : (MlirType){0};
  if (op->operands.count == 0 || op->operands.count > 2 ||
      (!QO_IS_NULL(given) && qo_is_integer(given) && (qo_rank(given) == 1 || !qo_has_rank(given))))
    return;
  qo_flat_vector sizes =
      qo_flat_items(qo_flat_child(op->table, qo_tflite.op.options), qo_tflite.reshape.new_shape);
  qo_dims shape = QO_NO_DIMS;
  for (int64_t i = 0; i < sizes.count; ++i) qo_dims_push(&shape, qo_flat_int_at(sizes, i));
  if (qo_dims_equal(shape, QO_DIMS(0))) shape = QO_NO_DIMS;
  op->operands.count = 1;
  QO_PUSH(
      op->b->arena, &op->operands,
      qo_build_constant(op->b, "tfl.pseudo_const", qo_int_vector_attr(op->b->context, 32, shape)));
}

static bool read_operands(pending_op *op) {
  for (int64_t i = 0; i < op->inputs.count; ++i) {
    int64_t index = qo_flat_int_at(op->inputs, i);
    MlirValue value =
        index == QO_TFLITE_NO_TENSOR ? no_value(op) : qo_tflite_value(op->graph, index);
    if (QO_IS_NULL(value)) return false;
    QO_PUSH(op->b->arena, &op->operands, value);
  }
  for (int64_t i = 0; i < op->inputs.count; ++i)
    if (qo_dims_contains(builtin_of(op)->state, i) &&
        qo_flat_int_at(op->inputs, i) != QO_TFLITE_NO_TENSOR)
      op->graph->is_state[qo_flat_int_at(op->inputs, i)] = true;
  if (!op->row) return true;

  if (qo_str_eq(op->row->name, "tfl.reshape")) complete_reshape(op);
  // The last operands may be left out, if they are optional.
  for (const qo_value_def *def = op->row->operands; def && def->name; ++def)
    if (def - op->row->operands == op->operands.count && def->kind == &qo_tfl_optional)
      QO_PUSH(op->b->arena, &op->operands, no_value(op));
  return true;
}

//===--- Options ------------------------------------------------------------------------------===//

// Null after an error.
static MlirOperation read_subgraph_index(pending_op *op, int64_t field) {
  qo_tflite_reader *reader = op->graph->reader;
  int64_t index = qo_flat_int(op->options, (qo_flat_field){field, QO_FLAT_U32});
  if (index < reader->subgraph_count) return reader->functions[index];
  qo_tflite_refuse(reader, "the file has no subgraph %" PRId64, index);
  return (MlirOperation){0};
}

static MlirAttribute read_list(pending_op *op, qo_flat_field field) {
  qo_flat_vector listed = qo_flat_items(op->options, field);
  MlirAttribute *items = QO_NEW(op->b->arena, MlirAttribute, listed.count);
  for (int64_t i = 0; i < listed.count; ++i)
    items[i] = field.type == QO_FLAT_F32 ? qo_f32_attr(op->b->context, qo_flat_float_at(listed, i))
                                         : qo_i64_attr(op->b->context, qo_flat_int_at(listed, i));
  return qo_array_attr(op->b->context, items, listed.count);
}

// A case of an enumeration, or an element type. Null if the number stands for none.
static MlirAttribute read_case(MlirContext context, const qo_inherent_def *def, int64_t number) {
  const qo_attr_def *enumeration = qo_tfl_option_of(def)->enumeration;
  const char *const *names = enumeration ? enumeration->details : def->one_of;
  if (!names) {
    MlirType element = qo_tfl_element_type(context, number);
    return QO_IS_NULL(element) ? (MlirAttribute){0} : mlirTypeAttrGet(element);
  }
  for (int64_t i = 0; names[i]; ++i)
    if (i == number)
      return enumeration ? qo_tfl_case_attr(context, enumeration, names[i])
                         : qo_string_attr(context, names[i]);
  return (MlirAttribute){0};
}

// Null after an error.
static MlirAttribute read_option(pending_op *op, const qo_inherent_def *def) {
  MlirContext context = op->b->context;
  qo_flat_field field = qo_tfl_option_of(def)->field;
  if (qo_tfl_option_of(def)->is_list) return read_list(op, field);
  if (field.type == QO_FLAT_STRING)
    return qo_string_attr(context, qo_flat_string(op->options, field));
  if (field.type == QO_FLAT_F32) return qo_f32_attr(context, qo_flat_float(op->options, field));
  if (field.type == QO_FLAT_U32) {
    MlirOperation func = read_subgraph_index(op, field.id);
    return QO_IS_NULL(func) ? (MlirAttribute){0} : qo_symbol_attr(context, qo_symbol_name(func));
  }
  int64_t number = qo_flat_int(op->options, field);
  if (field.type == QO_FLAT_BOOL) return qo_bool_attr(context, number != 0);
  if (field.type == QO_FLAT_I32) return qo_i32_attr(context, number);
  if (field.type == QO_FLAT_I64) return qo_i64_attr(context, number);
  MlirAttribute value = read_case(context, def, number);
  if (QO_IS_NULL(value))
    qo_tflite_refuse(op->graph->reader, "'%s' op cannot have %" PRId64 " as its '%s'",
                     op->row->name, number, def->name);
  return value;
}

static bool read_intermediates(pending_op *op) {
  qo_flat_vector listed = qo_flat_items(op->table, qo_tflite.op.intermediates);
  const char *const *names = builtin_of(op)->intermediates;
  for (int64_t i = 0; names && names[i] && i < listed.count; ++i) {
    MlirType type = qo_tflite_tensor_type(op->graph, qo_flat_int_at(listed, i), -1);
    double range[2];
    if (QO_IS_NULL(type)) return false;
    MlirType element = qo_element_type(type);
    if (qo_is_f32(element) && qo_tflite_tensor_range(op->graph, qo_flat_int_at(listed, i), range))
      element = mlirCalibratedQuantizedTypeGet(element, range[0], range[1]);
    add_attr(op, names[i], mlirTypeAttrGet(qo_unranked_type(element)));
  }
  return true;
}

static bool read_options(pending_op *op) {
  if (qo_flat_int(op->table, qo_tflite.op.options_tag) == builtin_of(op)->options)
    op->options = qo_flat_child(op->table, qo_tflite.op.options);
  for (const qo_inherent_def *def = op->row->attrs; def && def->name; ++def) {
    if (qo_tfl_option_of(def)->field.id < 0 || qo_tfl_option_of(def)->is_unread) continue;
    MlirAttribute value = read_option(op, def);
    if (QO_IS_NULL(value)) return false;
    add_attr(op, def->name, value);
  }
  return read_intermediates(op);
}

static bool read_custom_options(pending_op *op, qo_flat_table code) {
  MlirStringRef bytes;
  if (!qo_tflite_bytes(op->graph->reader, op->table, qo_tflite.op.custom_options,
                       qo_tflite.op.custom_offset, qo_tflite.op.custom_size, &bytes))
    return false;
  add_attr(op, "custom_code",
           qo_string_attr(op->b->context, qo_flat_string(code, qo_tflite.code.custom_code)));
  add_attr(op, "custom_option", qo_tfl_bytes_attr(op->b->context, bytes));
  return true;
}

//===--- Results ------------------------------------------------------------------------------===//

// What the operands give counts, as in LiteRT. The file adds to that if it states its shapes.
static void settle_shapes(pending_op *op, MlirOperation made) {
  MlirType *inferred = QO_NEW(op->b->arena, MlirType, op->outputs.count);
  for (int64_t i = 0; i < op->outputs.count; ++i)
    inferred[i] = qo_unranked_type(qo_element_type(qo_result_type(made, i)));
  qo_error error;
  if (!qo_tfl_infer(made, inferred, &error)) return;
  for (int64_t i = 0; i < op->outputs.count; ++i)
    if (!qo_tflite_states_shape(op->graph, qo_flat_int_at(op->outputs, i)) ||
        !qo_shapes_compatible(inferred[i], qo_result_type(made, i)))
      qo_set_type(op->b, qo_result(made, i), inferred[i]);
}

static bool build(pending_op *op) {
  qo_builder *b = op->b;
  int64_t code = builtin_of(op)->takes_input_type && op->operands.count > 0
                     ? qo_tfl_type_code(qo_type(op->operands.at[0]))
                     : -1;
  MlirType *types = QO_NEW(b->arena, MlirType, op->outputs.count);
  for (int64_t i = 0; i < op->outputs.count; ++i) {
    types[i] = qo_tflite_tensor_type(op->graph, qo_flat_int_at(op->outputs, i), code);
    if (QO_IS_NULL(types[i])) return false;
  }
  if (!qo_tflite_check(op->graph->reader)) return false;
  MlirOperation made = qo_create(
      b, op->row ? op->row->name : "tfl.custom", (qo_types){types, op->outputs.count},
      (qo_values){op->operands.at, op->operands.count}, (qo_attrs){op->attrs.at, op->attrs.count});
  for (int64_t region = 0; op->row && region < op->row->regions; ++region) {
    MlirOperation callee = read_subgraph_index(op, region);
    if (QO_IS_NULL(callee)) return false;
    QO_PUSH(b->arena, &op->graph->reader->calls, (struct qo_tflite_call){made, callee, region});
  }
  // The hooks that infer rely on a valid op.
  if (op->row && op->row->regions == 0 && !qo_verify_op(made, op->row, &qo_tfl_dialect))
    return false;
  if (op->row) settle_shapes(op, made);
  if (qo_is(made, "tfl.quantize"))
    qo_set_attr(b, made, "qtype", mlirTypeAttrGet(qo_result_type(made, 0)));
  for (int64_t i = 0; i < op->outputs.count; ++i)
    qo_tflite_define(op->graph, qo_flat_int_at(op->outputs, i), qo_result(made, i));
  return true;
}

static MlirLocation loc_of_outputs(pending_op *op) {
  MlirLocation *locs = QO_NEW(op->b->arena, MlirLocation, op->outputs.count);
  for (int64_t i = 0; i < op->outputs.count && qo_tflite_is_sound(op->graph->reader); ++i)
    locs[i] = qo_tflite_tensor_loc(op->graph, qo_flat_int_at(op->outputs, i));
  if (op->outputs.count == 0 || !qo_tflite_is_sound(op->graph->reader))
    return op->graph->reader->file_loc;
  return mlirLocationFusedGet(op->b->context, op->outputs.count, locs, (MlirAttribute){0});
}

// A sparse constant is made dense as it is read.
static bool skip_densify(pending_op *op) {
  int64_t result = qo_flat_int_at(op->outputs, 0);
  MlirValue value = qo_tflite_value(op->graph, qo_flat_int_at(op->inputs, 0));
  if (QO_IS_NULL(value) || !qo_tflite_tensor(op->graph, result).at) return false;
  op->graph->values[result] = value;
  return true;
}

bool qo_tflite_read_op(qo_tflite_graph *graph, qo_flat_table table) {
  qo_tflite_reader *reader = graph->reader;
  pending_op op = {graph,
                   reader->b,
                   table,
                   {reader->flat},
                   qo_flat_items(table, qo_tflite.op.inputs),
                   qo_flat_items(table, qo_tflite.op.outputs)};
  reader->b->loc = loc_of_outputs(&op);
  if (!qo_tflite_check(reader)) return false;
  qo_flat_table entry =
      qo_flat_table_at(reader->codes, qo_flat_int(table, qo_tflite.op.code_index));
  if (!entry.at) return qo_tflite_refuse(reader, "an op has a code that the file does not list");
  int64_t code = QO_MAX(qo_flat_int(entry, qo_tflite.code.code),
                        qo_flat_int(entry, qo_tflite.code.short_code));
  if (code == QO_TFLITE_DENSIFY) return skip_densify(&op);
  if (code == QO_TFLITE_CUSTOM)
    return read_operands(&op) && read_custom_options(&op, entry) && build(&op);
  op.row = find_row(code);
  if (!op.row)
    return qo_tflite_refuse(reader, "the builtin op with the code %" PRId64 " is not supported",
                            code);
  return read_operands(&op) && read_options(&op) && build(&op);
}
