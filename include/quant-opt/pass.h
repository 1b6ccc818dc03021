// Defining passes and pipelines. Includes all that a pass usually needs.
#ifndef QO_PASS_H
#define QO_PASS_H

#include "quant-opt/func.h"
#include "quant-opt/pattern.h"

QO_BEGIN_C

// What a pass says about a module's results. The numerics verifier holds it to that.
typedef enum {
  QO_KEEPS_RESULTS, // They stay equal, up to float rounding.
  QO_LOSSY,         // They lose precision, as by quantizing.
  QO_NO_PROMISE,    // The module gets another meaning or signature, or stops being executable.
} qo_promise;

struct qo_pass_def {
  const char *name;           // The flag, without its dash.
  const char *const *aliases; // Accepted wherever the name is, but not listed in --help.
  const char *summary;        // One sentence without a full stop, for --help.
  const char *description;    // Markdown, for the pass reference: the rule, and its limits.
  // "func.func", to run on several functions at once, or "builtin.module".
  const char *anchor;
  qo_promise promise;
  const qo_option_def *options; // QO_OPTIONS(...)
  // Every set that the pass applies, for --list-patterns.
  const qo_pattern_set *patterns;

  // Returns false after reporting an error. Without it, the pass applies its `patterns`.
  bool (*run)(qo_builder *b, MlirOperation anchor);
  // Makes the row a pipeline instead: appends its passes to `out_pipeline`, as -pass-pipeline
  // would list them within builtin.module(...).
  bool (*expand)(qo_arena *arena, const qo_options *options, qo_string *out_pipeline,
                 qo_error *error);
  // For a `run` that looks at the module and leaves all changes to qo_run_pipeline. The verifier
  // and --explain then take those passes one by one, as if the user had named them.
  bool has_stages;
  bool prints_locations; // It turns -mlir-print-debuginfo on, unless the user has set it.
  // A pass sees and makes MHLO's ops as StableHLO's, and they come out as the input spelt them.
  // This one leaves all of them in the dialect that it names instead: "mhlo" or "stablehlo".
  const char *spelling;
};

// `def` must be static. Call it before qo_opt_main, and before any thread starts.
void qo_register_pass(const qo_pass_def *def);

// Runs other passes, such as "func.func(canonicalize),symbol-dce", on the running pass's anchor or
// on an op within it. Ops that were looked up before may be gone afterwards.
bool qo_run_pipeline(qo_builder *b, MlirOperation op, const char *pipeline);
// In a pass on the module: what it, or the pass whose stage it is, gave QO_SET_STATE for `type`, or
// NULL.
#define QO_CALLER_STATE(b, type) ((type *)qo_caller_state(b, #type, sizeof(type)))
void *qo_caller_state(qo_builder *b, const char *type, size_t size);
// Appends " name=value" for the braces after a pass's name, quoted so that `value` stays one value.
void qo_pipeline_option(qo_arena *arena, qo_string *pipeline, const char *name, const char *value);

// Prints `text`, a report of whole lines, to standard output with each line as a comment,
// so that the output is still one module. quant-opt holds it back until it has
// written the module or its chunk, and sends it to standard error if that was bytecode.
void qo_print_report(MlirContext context, const char *text);

QO_END_C
#endif
