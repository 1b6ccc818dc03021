#include "lib/support/file.h"
#include "quant-opt/pass.h"

static void write_piece(MlirStringRef piece, void *stream) {
  fwrite(piece.data, 1, piece.length, stream);
}

static bool run(qo_builder *b, MlirOperation module) {
  const char *path = qo_option_string(b->options, "path");
  if (!*path) return qo_error_at(b->loc, "-quant-write-module needs path=FILE");
  qo_error error;
  qo_output *output = qo_output_open(path, &error);
  if (!output) return qo_error_at(b->loc, "%s", error.message);
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, /*enable=*/true, /*prettyForm=*/false);
  mlirOperationPrintWithFlags(module, flags, write_piece, qo_output_stream(output));
  mlirOpPrintingFlagsDestroy(flags);
  return qo_output_commit(output, &error) || qo_error_at(b->loc, "%s", error.message);
}

const qo_pass_def qo_write_module_pass = {
    .name = "quant-write-module",
    .summary = "Write the module to a file as it is at this point, with its locations",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"path", QO_OPTION_STRING, NULL, "The file"}),
    .run = run,
};
