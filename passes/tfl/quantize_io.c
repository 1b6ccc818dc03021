// -tfl-quantize-io
#include "passes/tfl/build.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

// `type` is null for a port without one.
static bool check_width(qo_builder *b, MlirOperation func, const char *port, int64_t index,
                        MlirType type) {
  const char *wanted = qo_option_string(b->options, "type");
  if (QO_IS_NULL(type))
    return qo_error_at(qo_loc(func),
                       "%s %" PRId64 " cannot be %s: it has no range, since no integer op is next "
                       "to it",
                       port, index, wanted);
  return qo_bit_width(type) == (qo_str_eq(wanted, "int8") ? 8 : 16) ||
         qo_error_at(qo_loc(func), "%s %" PRId64 " cannot be %s, since the model has it as %s",
                     port, index, wanted, qo_type_text(qo_element_type(type)));
}

static bool quantize_argument(qo_builder *b, MlirOperation func, MlirValue x, int64_t index) {
  qo_ops users = qo_users(b->arena, x);
  MlirOperation quantize = {0};
  for (int64_t i = 0; i < users.count; ++i)
    if (qo_is(users.at[i], "tfl.quantize")) quantize = users.at[i];
  MlirType real = qo_type(x), type = qo_result_type(quantize, 0);
  if (!check_width(b, func, "argument", index, type)) return false;
  qo_set_type(b, x, type);
  qo_insert_after_value(b, x);
  b->loc = mlirLocationUnknownGet(b->context);
  MlirValue floats = qo_build(b, "tfl.dequantize", real, QO_VALUES(x), QO_NO_ATTRS);
  qo_replace_uses_except(b, x, floats, qo_def(floats));
  qo_replace(b, quantize, x);
  qo_erase_if_dead(b, qo_def(floats));
  return true;
}

static bool run(qo_builder *b, MlirOperation func) {
  MlirBlock body = qo_straight_body(func);
  if (QO_IS_NULL(body) || !qo_is_public(func)) return true;
  qo_values arguments = qo_arguments(b->arena, body);
  for (int64_t i = 0; i < arguments.count; ++i)
    if (qo_is_float(qo_type(arguments.at[i])) && !qo_is_unused(arguments.at[i]) &&
        !quantize_argument(b, func, arguments.at[i], i))
      return false;
  MlirOperation end = qo_last_op(body);
  for (int64_t i = 0; i < qo_operand_count(end); ++i) {
    if (!qo_is_float(qo_operand_type(end, i))) continue;
    MlirOperation dequantize = qo_match(qo_operand(end, i), "tfl.dequantize");
    if (!check_width(b, func, "result", i, qo_operand_type(dequantize, 0))) return false;
    qo_set_operand(b, end, i, qo_operand(dequantize, 0));
    qo_erase_if_dead(b, dequantize);
  }
  qo_func_update_type(b, func);
  return true;
}

const qo_pass_def qo_tfl_quantize_io_pass = {
    .name = "tfl-quantize-io",
    .summary = "Let the public functions of a quantized tfl model take and give stored integers",
    .description = "Removes the `tfl.quantize` after each float argument, and the `tfl.dequantize` "
                   "before each float result. It is an error if there is none.",
    .anchor = QO_FUNC,
    .promise = QO_NO_PROMISE,
    .options = QO_OPTIONS(
        {"type", QO_OPTION_CHOICE, "int8", "That of the integers", QO_NAMES("int8", "int16")}),
    .run = run,
};
