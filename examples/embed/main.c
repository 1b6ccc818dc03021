// Quantizes the weights of a model, runs it on an input of ones, and prints its first result.
//
//   cc main.c $(pkg-config --cflags --libs quant-opt) -o embed && ./embed ../digits/tf.mlir
#include "quant-opt/driver.h"
#include "quant-opt/exec.h"
#include "quant-opt/pass.h"

#include <stdio.h>

static bool quantize(MlirOperation module) {
  qo_builder *b = qo_builder_create(qo_context(module));
  bool ok = qo_run_pipeline(b, module, "quant-ptq{method=weight_only}");
  qo_builder_destroy(b);
  return ok;
}

static bool run_on_ones(MlirOperation module) {
  MlirOperation func = qo_find_entry(module, NULL);
  if (QO_IS_NULL(func)) return false;
  qo_workspace *ws = qo_workspace_create();
  qo_executor *executor = qo_executor_create(ws, func, &(qo_exec_options){0});
  qo_tensor *ones = qo_fill(ws, QO_F32, qo_shape(qo_type(qo_argument(qo_block(func, 0), 0))), 1);
  qo_tensors results;
  bool ok = executor && ones && qo_executor_run(executor, QO_TENSORS(ones), &results);
  if (ok && results.count) {
    printf("%s:", qo_tensor_format_type(results.at[0]).text);
    for (int64_t i = 0; i < results.at[0]->count; ++i)
      printf(" %.2f", qo_tensor_double(results.at[0], i));
    printf("\n");
  }
  qo_executor_destroy(executor);
  qo_workspace_destroy(ws);
  return ok;
}

int main(int argc, char **argv) {
  qo_register_everything();
  MlirContext context = qo_context_create();
  MlirModule module = qo_module_read(context, argc > 1 ? argv[1] : "-");
  bool ok = !QO_IS_NULL(module) && quantize(mlirModuleGetOperation(module)) &&
            run_on_ones(mlirModuleGetOperation(module));
  if (!QO_IS_NULL(module)) mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return ok ? 0 : 1;
}
