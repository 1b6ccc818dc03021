#include "passes/normalize/freeze_arguments.h"

#include "lib/ir/references.h"
#include "passes/quantize/model_run.h"
#include "passes/quantize/weight_sources.h"
#include "quant-opt/description.h"
#include "quant-opt/func.h"
#include "quant-opt/pass.h"

#include <string.h>

// Arguments that come last may have no file. NULL after reporting an error.
static qo_dataset *open_data(MlirOperation func, const char *const *paths) {
  qo_dataset_source source = {.paths = paths, .fills_randomly = true};
  while (paths[source.path_count]) ++source.path_count;
  qo_error error;
  qo_dataset *data = qo_dataset_open(func, &source, &error);
  if (!data) qo_error_at(qo_loc(func), "%s", error.message);
  return data;
}

static int64_t argument_count(MlirOperation func) {
  return mlirBlockGetNumArguments(qo_block(func, 0));
}

//===--- Finding weights ----------------------------------------------------------------------===//

// The position of the argument that `value` is, perhaps converted or moved. -1 if it is none.
static int64_t argument_behind(MlirValue value, MlirOperation func) {
  enum { MAX_STEPS = 4 };
  for (int64_t i = 0; i < MAX_STEPS && !QO_IS_NULL(qo_def(value)); ++i) {
    MlirOperation op = qo_def(value);
    if (qo_operand_count(op) != 1 && qo_role_of(op) != QO_ROLE_MOVE) return -1;
    value = qo_operand(op, 0);
  }
  bool is_argument = !QO_IS_NULL(value) && mlirValueIsABlockArgument(value) &&
                     QO_SAME(mlirBlockArgumentGetOwner(value), qo_block(func, 0));
  return is_argument ? mlirBlockArgumentGetArgNumber(value) : -1;
}

// Unlike qo_find_entry, it reports nothing: without data, a model needs no entry.
static MlirOperation only_public_function(MlirOperation module) {
  MlirOperation found = {0};
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    if (!qo_is(op, QO_FUNC) || !qo_is_public(op)) continue;
    if (!QO_IS_NULL(found)) return (MlirOperation){0};
    found = op;
  }
  return found;
}

int64_t qo_count_freezable_layers(qo_builder *b, MlirOperation module, const char *entry,
                                  const char *const *data) {
  MlirOperation func = *entry ? qo_lookup(b, module, entry) : only_public_function(module);
  if (QO_IS_NULL(qo_block(func, 0))) return 0;
  qo_ops ops = qo_collect(b->arena, func, NULL);
  qo_dataset *dataset = NULL;
  int64_t count = 0;
  for (const MlirOperation *op = ops.at; op < ops.at + ops.count; ++op) {
    qo_description is = qo_describe(*op);
    MlirValue weights = qo_operand(*op, is.weights);
    if (!qo_role_has_weights(is.role) || !qo_is_float(qo_result_type(*op, 0))) continue;
    if (qo_is_stored_weights(weights) || qo_has_weights_first(*op)) {
      if (!*data) return 0;
      continue;
    }
    bool is_freezable = false;
    for (int64_t i = 0; i < qo_operand_count(*op); ++i) {
      int64_t argument = argument_behind(qo_operand(*op, i), func);
      if (argument < 0 || !qo_is_float(qo_operand_type(*op, i))) continue;
      if (*data && !dataset) dataset = open_data(func, data);
      if (*data && !dataset) return -1;
      is_freezable |=
          !dataset ? i == is.weights
                   : qo_dataset_is_stacked(dataset) && qo_dataset_is_fixed(dataset, argument);
    }
    if (is_freezable) ++count;
  }
  qo_dataset_close(dataset);
  return count;
}

//===--- Freezing -----------------------------------------------------------------------------===//

static bool freeze(qo_builder *b, MlirValue argument, const qo_dataset *data, bool is_tf) {
  MlirType type = qo_type(argument);
  MlirLocation loc = mlirValueGetLocation(argument);
  if (qo_is_unused(argument)) return true;
  if (qo_is_quantized(type)) return qo_error_at(loc, "a quantized argument cannot be frozen");
  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  qo_error error;
  qo_tensor *values =
      qo_dataset_read_argument(ws, data, mlirBlockArgumentGetArgNumber(argument), 0, &error);
  MlirAttribute elements =
      values ? qo_tensor_attr_as(qo_with_shape(type, values->shape), values) : (MlirAttribute){0};
  qo_scope_end(ws, scope);
  if (!values) return qo_error_at(loc, "%s", error.message);
  if (QO_IS_NULL(elements)) return qo_error_at(loc, "no constant holds %s", qo_type_text(type));

  qo_insert_after_value(b, argument);
  b->loc = loc;
  MlirValue constant = qo_build_constant(b, is_tf ? "tf.Const" : "stablehlo.constant", elements);
  if (!QO_SAME(qo_type(constant), type))
    constant = qo_build(b, is_tf ? "tf.Cast" : "stablehlo.convert", type, QO_VALUES(constant),
                        QO_NO_ATTRS);
  qo_replace_uses(b, argument, constant);
  return true;
}

// `inputs = "a,b"` names the arguments of a graph by their positions.
static void drop_input_name(qo_builder *b, MlirOperation func, int64_t index) {
  MlirAttribute names = qo_attr(func, "tf.entry_function");
  const char *inputs = qo_as_string(qo_dict_get(names, "inputs"));
  if (!inputs) return;
  qo_string kept = {0};
  for (int64_t i = 0; *inputs; ++i) {
    size_t length = strcspn(inputs, ",");
    if (i != index) qo_string_printf(b->arena, &kept, ",%.*s", (int)length, inputs);
    inputs += inputs[length] ? length + 1 : length;
  }
  MlirAttribute text = qo_string_attr(b->context, kept.text ? kept.text + 1 : "");
  qo_set_attr(b, func, "tf.entry_function", qo_dict_with(b->context, names, "inputs", text));
}

static bool freeze_all(qo_builder *b, MlirOperation func, const qo_dataset *data) {
  int64_t count = argument_count(func), fixed = 0;
  for (int64_t i = 0; i < count; ++i)
    if (qo_dataset_is_fixed(data, i)) ++fixed;
  if (fixed == 0)
    return qo_error_at(qo_loc(func), "there is nothing to freeze: no argument has an array of "
                                     "exactly its shape, without an axis of samples");
  if (fixed == count - (qo_takes_platform_index(func) ? 1 : 0))
    return qo_error_at(qo_loc(func), "freezing would leave no input: give the array of each "
                                     "input an axis of samples");
  bool is_tf = qo_holds_dialect(func, "tf");
  for (int64_t i = count - 1; i >= 0; --i) {
    if (!qo_dataset_is_fixed(data, i)) continue;
    if (!freeze(b, qo_argument(qo_block(func, 0), i), data, is_tf)) return false;
    if (qo_option_bool(b->options, "keep-signature")) continue;
    qo_func_erase_argument(b, func, i);
    drop_input_name(b, func, i);
    qo_set_attr(b, func, "tf._input_shapes", (MlirAttribute){0});
  }
  return true;
}

static bool run(qo_builder *b, MlirOperation module) {
  const char *entry = qo_option_string(b->options, "entry");
  MlirOperation func = qo_find_entry(module, *entry ? entry : NULL);
  if (QO_IS_NULL(func)) return false;
  qo_references references = qo_references_in(b, module);
  if (qo_reference_count(&references, func) > 0)
    return qo_error_at(qo_loc(func), "@%s has callers, which may pass it other values",
                       qo_symbol_name(func));
  qo_dataset *data = open_data(func, qo_option_list(b->options, "data"));
  bool ok = data && freeze_all(b, func, data);
  qo_dataset_close(data);
  return ok;
}

const qo_pass_def qo_freeze_arguments_pass = {
    .name = "quant-freeze-arguments",
    .summary = "Make constants of the arguments that hold a model's weights",
    .description =
        "An argument of the entry function is frozen if its array in `data` has exactly its shape. "
        "It stays if its array has an axis of samples, or if it comes after the last file.",
    .anchor = QO_MODULE,
    .promise = QO_NO_PROMISE,
    .options =
        QO_OPTIONS(QO_DATA_OPTIONS,
                   {"keep-signature", QO_OPTION_BOOL, "false",
                    "Leave the frozen arguments in place, unused, so that the data still fits"}),
    .run = run,
};
