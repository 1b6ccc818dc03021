#include "dialects/tfr/tfr.h"
#include "lib/ir/context.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

// These two return false after reporting each value that they must leave.
static bool rewrite_arguments(qo_builder *b, MlirOperation func) {
  bool ok = true;
  qo_values arguments = qo_arguments(b->arena, qo_block(func, 0));
  for (int64_t i = 0; i < arguments.count; ++i) {
    MlirValue argument = arguments.at[i];
    if (!qo_is_quantized(qo_type(argument))) continue;
    if (qo_is(qo_only_user(argument), "tfr.cast"))
      qo_set_type(b, argument, qo_tfr_integer_type(b->arena, qo_type(argument)));
    else
      ok = qo_op_error(
          func,
          "keeps its quantized argument %" PRId64 ", which needs a 'tfr.cast' as its only user", i);
  }
  return ok;
}

static bool rewrite_results(qo_builder *b, MlirOperation end) {
  bool ok = true;
  for (int64_t i = 0; i < qo_operand_count(end); ++i) {
    MlirType type = qo_operand_type(end, i);
    MlirOperation cast = qo_match(qo_operand(end, i), "tfr.cast");
    if (!qo_is_quantized(type)) continue;
    if (QO_IS_NULL(cast)) {
      ok = qo_op_error(
          end, "keeps its quantized operand %" PRId64 ", which comes from no 'tfr.cast'", i);
      continue;
    }
    qo_insert_after(b, cast);
    qo_set_operand(b, end, i,
                   qo_build(b, "tfr.cast", qo_tfr_integer_type(b->arena, type),
                            QO_VALUES(qo_operand(cast, 0)), QO_NO_ATTRS));
    qo_erase_if_dead(b, cast);
  }
  return ok;
}

static bool run(qo_builder *b, MlirOperation module) {
  bool ok = true;
  const char *const *references = qo_symbol_references(b->arena, module);
  QO_FOR_EACH_OP(func, qo_block(module, 0)) {
    MlirOperation end = qo_last_op(qo_block(func, 0));
    if (!qo_is(end, "func.return") || qo_str_index(qo_symbol_name(func), references) >= 0) continue;
    ok &= rewrite_arguments(b, func);
    ok &= rewrite_results(b, end);
    qo_func_update_type(b, func);
  }
  return ok || qo_expects_errors(b->context);
}

const qo_pass_def qo_tfr_rewrite_quantized_io_pass = {
    .name = "tfr-rewrite-quantized-io",
    .summary = "Give a decomposed function integers for its quantized arguments and results",
    .description =
        "It comes between `-tfr-decompose` and `-tfr-raise-to-tf`, and leaves functions alone that "
        "others call. An argument needs a `tfr.cast` as its only user, and a result must come from "
        "one. Any other is an error.",
    .anchor = QO_MODULE,
    .promise = QO_NO_PROMISE,
    .run = run,
};
