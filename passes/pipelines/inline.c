// -quant-inline
#include "lib/ir/inline.h"
#include "quant-opt/description.h"
#include "quant-opt/pass.h"

// Keras has XLA compile a grouped convolution alone, and TensorFlow then marks it as not inlined.
static bool is_compiled_layer(qo_builder *b, MlirOperation func) {
  if (!qo_attr_bool(func, "tf._XlaMustCompile")) return false;
  qo_ops ops = qo_collect(b->arena, func, NULL);
  int64_t layers = 0;
  for (int64_t i = 0; i < ops.count; ++i) {
    if (qo_name(ops.at[i]) && qo_str_starts_with(qo_name(ops.at[i]), "tf.Xla")) return false;
    if (qo_role_of(ops.at[i]) == QO_ROLE_WEIGHTED) ++layers;
  }
  return layers == 1;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_ops funcs = qo_collect(b->arena, module, QO_FUNC);
  for (int64_t i = 0; i < funcs.count && qo_option_bool(b->options, "compiled-layers"); ++i)
    if (is_compiled_layer(b, funcs.at[i]))
      qo_set_attr(b, funcs.at[i], "tf._noinline", (MlirAttribute){0});
  return qo_inline_calls(b, module, NULL);
}

const qo_pass_def qo_inline_pass = {
    .name = "quant-inline",
    .summary = "Inline all calls, and change nothing else",
    .description = "Unlike `-inline`, it takes linear time and does not canonicalize. A call stays "
                   "if it is recursive or goes to another device, or if its function has "
                   "`no_inline` or `tf._noinline`, or holds a `tf_executor.graph`. A TF op without "
                   "a `device` gets that of the call.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options =
        QO_OPTIONS({"compiled-layers", QO_OPTION_BOOL, "false",
                    "Also a `tf._XlaMustCompile` function around one convolution or product"}),
    .run = run,
};
