// A plugin with a misspelt name of each kind, and a pass that prints its options.
#include "quant-opt/driver.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

#include <stdio.h>

typedef struct {
  int64_t count;
} counter, tally;

static bool count(qo_builder *b, MlirOperation op QO_UNUSED) {
  QO_STATE(b, counter)->count++;
  return false;
}

static bool count_ops(qo_builder *b, MlirOperation module, const char *root) {
  const qo_pattern pattern = {"count", count, QO_NAMES(root)};
  return qo_apply_patterns(b, module, QO_PATTERN_SETS(QO_PATTERNS(&pattern)), QO_ONE_WALK);
}

static bool run(qo_builder *b, MlirOperation module) {
  counter seen = {0};
  if (qo_option_bool(b->options, "other-state"))
    QO_SET_STATE(b, tally, &seen);
  else
    QO_SET_STATE(b, counter, &seen);
  if (!count_ops(b, module, qo_option_string(b->options, "root"))) return false;
  MlirOperation product = qo_collect(b->arena, module, "tf.MatMul").at[0];
  printf("count %d, attribute %d, option %d, flag %d\n", (int)seen.count,
         qo_attr_bool(product, qo_option_string(b->options, "attribute")),
         qo_option_bool(b->options, qo_option_string(b->options, "option")),
         qo_option_bool(qo_flags(b->context), qo_option_string(b->options, "flag")));
  return true;
}

static const qo_pass_def reader = {
    .name = "read",
    .summary = "Read the given names",
    .options = QO_OPTIONS(
        {"root", QO_OPTION_STRING, "tf.MatMul"}, {"attribute", QO_OPTION_STRING, "transpose_a"},
        {"option", QO_OPTION_STRING, "other-state"}, {"flag", QO_OPTION_STRING, "verify-numerics"},
        {"other-state", QO_OPTION_BOOL}),
    .run = run,
};

static bool evaluate(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_scalar(e->ws, QO_F32, qo_attr_float(op, "numbre")));
}

static const qo_op_def ops[] = {
    {.name = "misspelt.number",
     .results = QO_RESULTS({"y", &qo_float_tensor}),
     .attrs = QO_INHERENT({"number", &qo_float_kind}),
     .evaluate = evaluate},
    {0},
};
static const qo_dialect_def dialect = {.name = "misspelt", .op_tables = QO_OP_TABLES(ops)};

//===--- Options ------------------------------------------------------------------------------===//

static const qo_option_def path_options[] = {
    {"path", QO_OPTION_STRING}, {"paths", QO_OPTION_LIST}, {"depth", QO_OPTION_COUNT}, {0}};

static bool echo(qo_builder *b, MlirOperation module QO_UNUSED) {
  printf("<%s>:", qo_option_string(b->options, "path"));
  for (const char *const *path = qo_option_list(b->options, "paths"); *path; ++path)
    printf(" <%s>", *path);
  printf("\n");
  return true;
}

static bool pass_on(qo_arena *arena, const qo_options *options, qo_string *out_pipeline,
                    qo_error *error QO_UNUSED) {
  int64_t depth = qo_option_int(options, "depth");
  qo_string_printf(arena, out_pipeline, depth ? "pass-on{depth=%d" : "echo{depth=%d",
                   (int)QO_MAX(depth - 1, 0));
  qo_pipeline_option(arena, out_pipeline, "path", qo_option_string(options, "path"));
  qo_pipeline_option(arena, out_pipeline, "paths", qo_option_string(options, "paths"));
  qo_string_printf(arena, out_pipeline, "}");
  return true;
}

static const qo_pass_def echo_pass = {
    .name = "echo", .summary = "Print the options", .options = path_options, .run = echo};
static const qo_pass_def nesting_pipeline = {
    .name = "pass-on", .summary = "Pass them on", .options = path_options, .expand = pass_on};

void qo_plugin_register(void) {
  qo_register_dialect(&dialect);
  qo_register_pass(&reader);
  qo_register_pass(&echo_pass);
  qo_register_pass(&nesting_pipeline);
}
