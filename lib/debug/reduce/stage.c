#include "lib/debug/reduce/stage.h"

#include "lib/support/file.h"
#include "quant-opt/reader.h"

#include <string.h>

#define RESOURCES "\n  external_resources: {\n"
#define PIPELINE "pipeline: "
#define ANCHOR "builtin.module("

// NULL if the resources hold none.
static const char *find_pass(MlirContext context, const char *resources) {
  const char *start = strstr(resources, PIPELINE "\"" ANCHOR);
  const char *end = start ? strstr(start, "\",\n") : NULL;
  if (!end) return NULL;
  start += strlen(PIPELINE);
  const char *pipeline = qo_as_string(
      mlirAttributeParseGet(context, mlirStringRefCreate(start, (size_t)(end + 1 - start))));
  if (!pipeline) return NULL;
  pipeline += strlen(ANCHOR);
  return qo_intern(context, mlirStringRefCreate(pipeline, strlen(pipeline) - strlen(")")));
}

bool qo_read_stage(MlirContext context, const char *path, qo_stage *out_stage) {
  qo_file_contents file;
  qo_error error;
  if (!qo_file_read(path, &file, &error)) return false;
  char *resources = strstr(file.bytes, RESOURCES);
  *out_stage = (qo_stage){resources ? find_pass(context, resources) : NULL};
  if (resources && out_stage->pass) {
    // The parser would warn of them. Those of dialects come first, and stay.
    static const char end[] = "\n#-}\n";
    memcpy(resources[-1] == ',' ? resources - 1 : resources, end, sizeof end);
    out_stage->module = qo_module_parse(context, qo_ref(file.bytes), path);
  }
  qo_file_release(&file);
  return !QO_IS_NULL(out_stage->module);
}
