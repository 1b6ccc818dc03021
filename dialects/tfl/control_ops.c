// Control flow, variables, tables and custom ops.
#include "dialects/tfl/rows.h"

#include "lib/exec/loop.h"
#include "quant-opt/func.h"

#include <inttypes.h>
#include <string.h>

//===--- Control flow -------------------------------------------------------------------------===//

static bool verify_region(MlirOperation op, int64_t region, int64_t arguments, int64_t results) {
  MlirBlock block = qo_block(op, region);
  return (mlirBlockGetNumArguments(block) == arguments &&
          qo_operand_count(qo_last_op(block)) == results) ||
         qo_op_error(op, "region %" PRId64 " must take %" PRId64 " values and yield %" PRId64,
                     region, arguments, results);
}

static bool verify_while(MlirOperation op) {
  int64_t count = qo_operand_count(op);
  if (qo_result_count(op) != count) return qo_op_error(op, "needs a result for each operand");
  return verify_region(op, 0, count, 1) && verify_region(op, 1, count, count);
}

static bool verify_if(MlirOperation op) {
  return verify_region(op, 0, qo_operand_count(op) - 1, qo_result_count(op)) &&
         verify_region(op, 1, qo_operand_count(op) - 1, qo_result_count(op));
}

// A vector of one counts by its value, where TensorFlow takes any that is not empty for true.
static bool is_set(qo_tensor *verdict) {
  return verdict && verdict->count > 0 && qo_tensor_double(verdict, 0) != 0;
}

static bool evaluate_while(qo_eval *e, MlirOperation op) {
  return qo_return_loop(e, mlirOperationGetRegion(op, 0), mlirOperationGetRegion(op, 1), is_set);
}

static bool evaluate_if(qo_eval *e, MlirOperation op) {
  qo_tensor *condition = qo_input(e, 0);
  if (condition->dtype != QO_I1 || condition->count != 1)
    return qo_eval_error(e, "its condition must be one boolean, but is %s",
                         qo_tensor_format_type(condition).text);
  return qo_return_region(e, mlirOperationGetRegion(op, qo_tensor_int(condition, 0) ? 0 : 1),
                          qo_tensors_slice(e->inputs, 1, e->inputs.count));
}

static bool verify_initializer(MlirOperation op, qo_symbols *symbols) {
  const char *name = qo_as_symbol(qo_attr(op, "session_init_function"));
  MlirOperation func = qo_symbols_lookup(symbols, op, name);
  return (qo_is(func, "func.func") &&
          QO_SAME(qo_func_type(func),
                  qo_function_type(qo_context(op), QO_NO_TYPES, QO_NO_TYPES))) ||
         qo_op_error(op, "needs @%s to be a function without arguments and results", name);
}

static bool evaluate_call_once(qo_eval *e, MlirOperation op) {
  static const qo_state_def def = {.size = sizeof(bool)};
  const char *name = qo_as_symbol(qo_attr(op, "session_init_function"));
  bool *has_run = qo_eval_state(e, &def, name);
  if (*has_run) return true;
  *has_run = true;
  return qo_return_region(e, qo_eval_function(e, name), QO_NO_TENSORS);
}

//===--- Variables ----------------------------------------------------------------------------===//

// At run time a handle is the variable's name, with its NUL.
static bool evaluate_handle(qo_eval *e, MlirOperation op) {
  QO_SCRATCH(arena);
  const char *name = qo_arena_printf(&arena, "%s/%s", qo_attr_string(op, "container"),
                                     qo_attr_string(op, "shared_name"));
  qo_tensor *handle = qo_tensor_copy(e->ws, QO_U8, QO_DIMS((int64_t)strlen(name) + 1), name);
  return qo_return(e, handle);
}

static void release_variable(void *state) { qo_tensor_release(*(qo_tensor **)state); }

// Where the value of the first operand's variable is retained. NULL after an error.
static qo_tensor **variable_of(qo_eval *e) {
  static const qo_state_def def = {.size = sizeof(qo_tensor *), .destroy = release_variable};
  qo_tensor *handle = qo_input(e, 0);
  if (handle->dtype == QO_U8 && handle->count > 0 && !qo_tensor_int(handle, handle->count - 1))
    return qo_eval_state(e, &def, qo_tensor_data(handle));
  qo_eval_error(e, "the resource does not come from a tfl.var_handle");
  return NULL;
}

static bool evaluate_read(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor **value = variable_of(e);
  return value &&
         (qo_return(e, *value) || qo_eval_error(e, "nothing was assigned to the variable"));
}

static bool evaluate_assign(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor **value = variable_of(e), *next = qo_compute(e->ws, qo_input(e, 1));
  if (!value || !next) return false;
  qo_tensor_retain(next);
  qo_tensor_release(*value);
  *value = next;
  return true;
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define ELEMENTS(id, name) {name, QO_TFL_OPTION("a type", mlirAttributeIsAType, {id, QO_FLAT_I8})}

// The options of an op with regions are their subgraphs.
const qo_op_def qo_tfl_control_ops[] = {
    {QO_TFL_BUILTIN("tfl.while", QO_EFFECTS_OF_BODY, 119, 93, .stored = evaluate_while),
     .operands = QO_OPERANDS({"input", NULL, QO_VARIADIC}),
     .results = QO_RESULTS({"output", NULL, QO_VARIADIC}),
     .attrs = QO_INHERENT(QO_TFL_FLAG(-1, "is_stateless")), .regions = 2, .terminator = "tfl.yield",
     .verify = verify_while},
    {QO_TFL_BUILTIN("tfl.if", QO_EFFECTS_OF_BODY, 118, 92, .stored = evaluate_if),
     .operands = QO_OPERANDS({"cond", &qo_bool_tensor}, {"input", NULL, QO_VARIADIC}),
     .results = QO_RESULTS({"results", NULL, QO_VARIADIC}), .regions = 2, .terminator = "tfl.yield",
     .verify = verify_if},
    {"tfl.yield", QO_PURE | QO_TERMINATOR, QO_OPERANDS({"values", NULL, QO_VARIADIC})},
    {QO_TFL_BUILTIN("tfl.call_once", 0, 129, 103, .stored = evaluate_call_once),
     .attrs =
         QO_INHERENT({"session_init_function",
                      QO_TFL_OPTION("a symbol", mlirAttributeIsAFlatSymbolRef, {0, QO_FLAT_U32})}),
     .verify_symbols = verify_initializer},

    {QO_TFL_BUILTIN("tfl.var_handle", QO_PURE, 142, 111, .stored = evaluate_handle),
     .results = QO_RESULTS({"resource_handle"}),
     .attrs = QO_INHERENT(QO_TFL_TEXT(0, "container"), QO_TFL_TEXT(1, "shared_name"))},
    {QO_TFL_BUILTIN("tfl.read_variable", QO_READS_MEMORY, 143, 112, .stored = evaluate_read),
     .operands = QO_OPERANDS({"resource_id"}), .results = QO_RESULTS({"result"})},
    {QO_TFL_BUILTIN("tfl.assign_variable", 0, 144, 113, .stored = evaluate_assign),
     .operands = QO_OPERANDS({"resource_id"}, {"value"})},

    {QO_TFL_BUILTIN("tfl.hashtable", 0, 136, 107), .results = QO_RESULTS({"out"}),
     .attrs = QO_INHERENT(QO_TFL_INT(0, "table_id"), ELEMENTS(1, "key_dtype"),
                          ELEMENTS(2, "value_dtype"))},
    {QO_TFL_BUILTIN("tfl.hashtable_find", 0, 137, 108),
     .operands = QO_OPERANDS({"hash_table"}, {"keys"}, {"default_value"}),
     .results = QO_RESULTS({"out"})},
    {QO_TFL_BUILTIN("tfl.hashtable_import", 0, 138, 109),
     .operands = QO_OPERANDS({"hash_table"}, {"keys"}, {"values"})},
    {QO_TFL_BUILTIN("tfl.hashtable_size", 0, 139, 110), .operands = QO_OPERANDS({"hash_table"}),
     .results = QO_RESULTS({"out"})},

    {"tfl.custom", .operands = QO_OPERANDS({"input", &qo_tfl_optional, QO_VARIADIC}),
     .results = QO_RESULTS({"output", NULL, QO_VARIADIC}),
     .attrs = QO_INHERENT({"custom_code", &qo_string_kind}, {"custom_option", &qo_tfl_bytes_kind})},
    {0},
};
