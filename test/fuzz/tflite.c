#include "test/fuzz/tflite.h"

#include "dialects/tfl/file/format.h"
#include "lib/ir/limits.h"
#include "lib/reader/formats.h"
#include "quant-opt/exec.h"
#include "quant-opt/func.h"

#include <stdlib.h>

// Null if it is refused.
static MlirModule read_file(MlirContext context, const void *bytes, size_t size) {
  qo_arena arena = {0};
  qo_model_file file = {"input", .bytes = {qo_arena_copy(&arena, bytes, size), size}};
  MlirModule module = qo_tflite_format.detect(&file)
                          ? qo_format_read(context, &qo_tflite_format, &file)
                          : (MlirModule){0};
  qo_arena_clear(&arena);
  return module;
}

static void run_on_ones(MlirOperation func) {
  qo_arena arena = {0};
  qo_workspace *ws = qo_limited_workspace(qo_context(func));
  qo_types types = qo_function_inputs(&arena, qo_func_type(func));
  qo_tensor **inputs = QO_NEW(&arena, qo_tensor *, types.count);
  bool can_run = true;
  for (int64_t i = 0; i < types.count; ++i) {
    qo_dtype dtype;
    inputs[i] =
        qo_dtype_of(types.at[i], &dtype) ? qo_fill(ws, dtype, qo_shape(types.at[i]), 1) : NULL;
    can_run &= inputs[i] != NULL;
  }
  qo_executor *executor = can_run ? qo_executor_create(ws, func, &(qo_exec_options){0}) : NULL;
  qo_tensors results;
  if (executor) qo_executor_run(executor, (qo_tensors){inputs, types.count}, &results);
  qo_executor_destroy(executor);
  qo_workspace_destroy(ws);
  qo_arena_clear(&arena);
}

static void write_and_read(MlirOperation module) {
  char *bytes = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&bytes, &size);
  fuzz_require(stream, "a stream");
  bool is_written = qo_format_write(&qo_tflite_format, module, stream, NULL, NULL);
  fclose(stream);
  if (is_written) fuzz_use_module(read_file(qo_context(module), bytes, size));
  free(bytes);
}

bool fuzz_tflite(const uint8_t *bytes, size_t size) {
  MlirContext context = fuzz_context();
  qo_set_flag(context, "max-tensor-bytes", "100000");
  qo_set_flag(context, "max-loop-iterations", "100");
  qo_set_flag(context, "max-inlined-ops", "2000");
  MlirModule module = read_file(context, bytes, size);
  if (QO_IS_NULL(module)) return false;
  run_on_ones(qo_first_op(mlirModuleGetBody(module)));
  write_and_read(mlirModuleGetOperation(module));
  return fuzz_use_module(module);
}
