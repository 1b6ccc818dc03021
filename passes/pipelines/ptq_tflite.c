#include "passes/pipelines/ptq_tflite.h"

#include "quant-opt/format.h"

static bool has_integer_io(const qo_builder *b) {
  return !qo_option_is(b->options, "io-type", "float");
}

bool qo_ptq_targets_tflite(qo_builder *b, MlirOperation module, const qo_ptq_settings *s) {
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_in_dialect(ops.at[i], "tfl")) return true;
  const qo_format_def *format = qo_emitted_format(b->context);
  return format && qo_str_eq(format->name, "tflite") &&
         !qo_option_is_set(b->options, "target-opset") && !s->unpacks;
}

bool qo_ptq_check_tflite(qo_builder *b, const qo_ptq_settings *s, qo_error *error) {
  if (qo_option_is_set(b->options, "target-opset"))
    return qo_fail(error, "a tfl module stays in tfl, so it takes no target-opset");
  if (s->debugger->debugger_type)
    return qo_fail(error, "LiteRT has no op that dumps; write the float model as a .tflite too, "
                          "and give both files to quant-diff");
  return !has_integer_io(b) || qo_ptq_quantizes_activations(s) ||
         qo_fail(error, "io-type is for method=ptq and method=qat");
}

const char *qo_ptq_tflite_preparing(void) {
  return "quant-convert-to-tfl{quantize=false},func.func(tfl-optimize{fuse-activations=false})";
}

const char *qo_ptq_tflite_marking(qo_builder *b, const qo_ptq_settings *s) {
  return qo_arena_printf(b->arena, "func.func(tfl-optimize),tfl-mark-layers{method=%s}",
                         QO_PTQ_METHODS[s->method]);
}

static const char *truth(bool value) { return value ? "true" : "false"; }

const char *qo_ptq_tflite_quantizing(qo_builder *b, const qo_ptq_settings *s, bool prints_summary) {
  return qo_arena_printf(b->arena,
                         "tfl-quantize{method=%s per-channel=%s round-io=%s print-summary=%s}",
                         QO_PTQ_METHODS[s->method], truth(qo_ptq_is_per_channel(s)),
                         truth(has_integer_io(b)), truth(prints_summary));
}

const char *qo_ptq_tflite_finishing(qo_builder *b) {
  if (!has_integer_io(b)) return NULL;
  return qo_arena_printf(b->arena, "func.func(tfl-quantize-io{type=%s})",
                         qo_option_string(b->options, "io-type"));
}
