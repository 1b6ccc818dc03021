#include "lib/ir/files.h"
#include "lib/reader/formats.h"
#include "passes/quantize/plan.h"
#include "quant-opt/pass.h"

static void write_piece(MlirStringRef piece, void *stream) {
  fwrite(piece.data, 1, piece.length, stream);
}

static void print_module(FILE *stream, const void *module) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, /*enable=*/true, /*prettyForm=*/false);
  mlirOperationPrintWithFlags(*(const MlirOperation *)module, flags, write_piece, stream);
  mlirOpPrintingFlagsDestroy(flags);
}

static bool run(qo_builder *b, MlirOperation module) {
  const char *path = qo_option_string(b->options, "path");
  if (!*path) return qo_error_at(b->loc, "-quant-write-module needs path=FILE");
  bool as_float = qo_option_bool(b->options, "float-model");
  MlirOperation written = as_float ? qo_clone_float_model(module) : module;
  const char *role = "a copy of the module";
  const qo_format_def *format = qo_emitted_format(b->context);
  bool ok = format && qo_option_bool(b->options, "as-emitted")
                ? qo_format_write_copy(format, written, path, role)
                : qo_write_output_file(b->loc, path, role, print_module, &written);
  if (as_float) mlirOperationDestroy(written);
  return ok;
}

const qo_pass_def qo_write_module_pass = {
    .name = "quant-write-module",
    .summary = "Write the module to a file as it is at this point, with its locations",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"path", QO_OPTION_STRING, NULL, "The file"},
        {"float-model", QO_OPTION_BOOL, "false",
         "Without its ranges, rounded weights and corrected biases"},
        {"as-emitted", QO_OPTION_BOOL, "false", "In the format that --emit names, not as text"}),
    .run = run,
};
