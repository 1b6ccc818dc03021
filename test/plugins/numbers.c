// A format for tests: the line "numbers", and then one number a line, each of which @main returns.
#include "quant-opt/driver.h"
#include "quant-opt/format.h"
#include "quant-opt/pass.h"

#include <stdlib.h>
#include <string.h>

static const char magic[] = "numbers\n";

static bool detect(const qo_model_file *file) {
  return qo_str_starts_with(file->bytes.data, magic);
}

static bool read_numbers(qo_builder *b, const qo_model_file *file, MlirOperation module QO_UNUSED) {
  MlirOperation func = qo_func_create(b, "main", (qo_types){0}, (qo_types){0});
  qo_set_public(b, func, true);
  MlirType f32 = mlirF32TypeGet(b->context);
  QO_LIST(MlirValue) results = {0};
  for (const char *line = file->bytes.data + strlen(magic); *line;) {
    char *end;
    double number = strtod(line, &end) * qo_option_float(qo_flags(b->context), "factor");
    if (*end != '\n') return qo_error_at(b->loc, "expected a number");
    MlirAttribute value = mlirFloatAttrDoubleGet(b->context, f32, number);
    QO_PUSH(b->arena, &results, qo_build_constant(b, "arith.constant", value));
    line = end + 1;
  }
  qo_create(b, "func.return", (qo_types){0}, (qo_values){results.at, results.count}, (qo_attrs){0});
  qo_func_update_type(b, func);
  return true;
}

static bool write_numbers(qo_builder *b, MlirOperation module, FILE *stream) {
  fputs(magic, stream);
  MlirOperation end = qo_last_op(qo_block(qo_lookup(b, module, "main"), 0));
  for (int64_t i = 0; i < qo_operand_count(end); ++i) {
    MlirOperation constant = qo_match(qo_operand(end, i), "arith.constant");
    if (QO_IS_NULL(constant)) return qo_op_error(end, "returns what is no constant");
    fprintf(stream, "%g\n", qo_attr_float(constant, "value"));
  }
  return true;
}

static const qo_format_def numbers = {
    .name = "numbers",
    .title = "a list of numbers",
    .description = "One number a line.",
    .suffix = ".numbers",
    .flags = QO_OPTIONS({"factor", QO_OPTION_FLOAT, "1", "Multiplies each number"}),
    .dialects = QO_NAMES("arith", "func"),
    .detect = detect,
    .read = read_numbers,
    .passes_before_writing = "canonicalize",
    .write = write_numbers,
};

static bool name_target(qo_builder *b, MlirOperation module QO_UNUSED) {
  const qo_format_def *format = qo_emitted_format(b->context);
  qo_print_report(b->context, format ? format->title : "MLIR");
  return true;
}

static const qo_pass_def name_target_pass = {
    .name = "name-target",
    .summary = "Report what --emit names",
    .anchor = "builtin.module",
    .run = name_target,
};

void qo_plugin_register(void) {
  qo_register_format(&numbers);
  qo_register_pass(&name_target_pass);
}
