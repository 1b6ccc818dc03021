// What MLIR 22's C API lacks. The bridge also implements syntax.h, bytecode.h and the custom types
// and attributes of rows.h. It reads rows and calls hooks, but knows no op and no pass.
#ifndef QO_LIB_BRIDGE_BRIDGE_H
#define QO_LIB_BRIDGE_BRIDGE_H

#include "quant-opt/rows.h"

#include "mlir-c/Diagnostics.h"
#include "mlir-c/Rewrite.h"

QO_BEGIN_C

// What the bridge calls when MLIR comes upon an op, a pattern or a pass of ours. `options` is the
// text between a pass's braces.
typedef struct {
  bool (*verify_op)(MlirOperation op, const qo_op_def *row, const qo_dialect_def *dialect);
  bool (*verify_symbols)(MlirOperation op, const qo_op_def *row, void *tables);
  qo_span (*result_group)(MlirOperation op, const char *name);
  // For the inliner: the dialect's `cast_op`, in no block, or null if that cannot convert `value`
  // to `type`. The caller owns it.
  MlirOperation (*create_call_cast)(const qo_dialect_def *dialect, MlirValue value, MlirType type,
                                    MlirLocation loc);

  // For a pattern whose root is no op of the loaded dialects.
  void (*check_root)(MlirContext context, const qo_pattern *pattern, const char *root);
  // `parent` is NULL under -canonicalize.
  bool (*try_pattern)(const qo_pattern *pattern, qo_builder *parent, MlirRewriterBase rewriter,
                      MlirOperation op);
  bool (*try_fold)(qo_fold_hook *hook, MlirOperation op, const MlirAttribute *constants,
                   qo_folded *out_results);

  // Steps through the dialects that the pass must find loaded, from `*next` = 0 until NULL.
  const char *(*next_needed_dialect)(const qo_pass_def *def, int64_t *next);
  // Each option's value as it is spelt, or NULL where there is none. NULL if one is wrong.
  const char *const *(*check_options)(qo_arena *arena, const qo_pass_def *def, const char *options,
                                      qo_error *error);
  bool (*run_pass)(const qo_pass_def *def, const char *options, void *pass, MlirOperation anchor);
  // The text of the pipeline, or NULL.
  const char *(*expand_pipeline)(qo_arena *arena, const qo_pass_def *def, const char *options,
                                 qo_error *error);
  void (*prepare_pipelines)(void); // Before the text of one is parsed.
} qo_bridge_hooks;
// First of all. `hooks` must be static.
void qo_bridge_set_hooks(const qo_bridge_hooks *given);

//===--- Dialects and contexts ----------------------------------------------------------------===//

// These two fill the registry that every later context is made from.
void qo_bridge_register_dialect(const qo_dialect_def *def);
void qo_bridge_register_builtin_dialect(MlirDialectHandle handle);

// Whether `context` could load that dialect, and has not.
bool qo_bridge_is_unloaded(MlirContext context, MlirStringRef dialect);

// It prints diagnostics to standard error. Those at an unknown location get no position, and those
// at a file location that is fused with a unit attribute do not quote their line.
MlirContext qo_bridge_create_context(int64_t max_threads);
// One that only one thread will ever use. It starts faster, since it registers an op only when that
// is first named.
MlirContext qo_bridge_create_serial_context(void);
// One pointer for each context, NULL until it is set. `destroy` gets it when the context ends.
void qo_bridge_set_context_data(MlirContext context, void *data, void (*destroy)(void *));
void *qo_bridge_context_data(MlirContext context);

// `end` is called, and must not return, when C++ gets no memory, or none for a thread.
void qo_bridge_on_out_of_memory(void (*end)(void));

// `bytes` is followed by a NUL. Null after an error.
MlirModule qo_bridge_parse_module(MlirContext context, MlirStringRef bytes, const char *name);

//===--- Ops ----------------------------------------------------------------------------------===//

// NULL unless a row defined the op; rows that only add hooks to one of MLIR's ops do not count.
const qo_op_def *qo_bridge_row(MlirOperation op);
const qo_dialect_def *qo_bridge_dialect(MlirOperation op);
const qo_op_def *qo_bridge_row_named(MlirContext context, MlirStringRef name);
// The attribute if the op has it, else the default from its row, or null.
MlirAttribute qo_bridge_attr_or_default(MlirOperation op, MlirStringRef name);
// All attributes of the op, inherent ones included.
MlirAttribute qo_bridge_attr_dictionary(MlirOperation op);
// A detached op with the name, attributes, properties and a copy of the regions of `op`.
MlirOperation qo_bridge_clone_onto(MlirOperation op, qo_types results, qo_values operands);
MlirOperation qo_bridge_last_op(MlirBlock block);
bool qo_bridge_is_constant(MlirOperation op);
bool qo_bridge_is_pure(MlirOperation op);
bool qo_bridge_is_trivially_dead(MlirOperation op);
// Calls `visit` with the root name of each symbol reference in the attributes of `op` alone.
void qo_bridge_visit_symbol_references(MlirOperation op, void (*visit)(MlirStringRef, void *),
                                       void *data);
// `tables` is the cache that MLIR's verifier handed to the hook.
MlirOperation qo_bridge_lookup_symbol(void *tables, MlirOperation module, MlirStringRef name);
void qo_bridge_emit(MlirDiagnosticSeverity severity, MlirLocation loc, const char *message);

//===--- Lists of numbers ---------------------------------------------------------------------===//

// Of a dense<...> or an array<...>. Null for other attributes.
MlirType qo_bridge_list_element_type(MlirAttribute list);
// The elements must be integers for the first, and floats for the second.
int64_t qo_bridge_list_int(MlirAttribute list, int64_t index);
double qo_bridge_list_float(MlirAttribute list, int64_t index);
// The blob of a dense_resource<...>. Its `data` is NULL if the blob was elided.
MlirStringRef qo_bridge_resource_bytes(MlirAttribute resource);
// Of an integer attribute of any width, extended as its type says. Wider ones saturate.
int64_t qo_bridge_int(MlirAttribute integer);

//===--- Patterns -----------------------------------------------------------------------------===//

typedef struct {
  const qo_pattern *pattern;
  const char *root; // NULL for any op.
} qo_rooted_pattern;

// After a change to an op with this many operands, only the next sweep of the driver visits it.
enum { QO_WIDE_OP_OPERANDS = 128 };

// The set tries them with `parent`, and serves one run of a driver. The caller destroys it.
MlirFrozenRewritePatternSet qo_bridge_freeze_patterns(MlirContext handle, qo_builder *parent,
                                                      const qo_rooted_pattern *patterns,
                                                      int64_t count, bool with_canonicalization);
// Runs the pattern, and calls `on_erasure` before `rewriter` erases an op.
bool qo_bridge_rewrite_with_listener(const qo_pattern *pattern, qo_builder *b,
                                     MlirRewriterBase rewriter, MlirOperation root,
                                     void (*on_erasure)(MlirOperation op));
// Unlike MLIR's walk driver, this lets a pattern erase any op.
void qo_bridge_apply_in_one_walk(MlirOperation root, MlirFrozenRewritePatternSet patterns);

//===--- Passes and the command line ----------------------------------------------------------===//

// How --help shows an option or a flag. Its strings must be static, like those of a pass.
typedef struct {
  const char *name, *help, *placeholder, *default_value;
  bool may_be_bare;
} qo_bridge_option;

typedef struct {
  const qo_pass_def *def;
  const char *name, *argument; // The second is the name, or an alias.
  const char *summary, *anchor;
  const qo_bridge_option *options; // Ends with an empty row.
  bool is_pipeline, prints_locations;
} qo_bridge_pass;
void qo_bridge_register_pass(qo_bridge_pass pass);

// One for each pipeline that runs. It is told of one event at a time, and fails the pass by giving
// false. `text` is the pass with its options, or empty for a nested pipeline. Only ours have a
// `def`.
typedef enum { QO_PASS_BEGINS, QO_PASS_ENDED, QO_PASS_FAILED } qo_pass_event;
typedef struct qo_pass_watch qo_pass_watch;
struct qo_pass_watch {
  bool (*tell)(qo_pass_watch *watch, qo_pass_event event, MlirOperation anchor,
               const qo_pass_def *def, const char *text);
  void (*destroy)(qo_pass_watch *watch);
};

// `pass` is what `run_pass` was given. Without one, there may be a `watch`, which this destroys.
bool qo_bridge_run_pipeline(void *pass, qo_pass_watch *watch, MlirOperation op,
                            const char *pipeline);

void qo_bridge_register_flag(qo_bridge_option flag);
// Registers MLIR's own flags, and one for each pass that is registered by then.
void qo_bridge_register_command_line(void);

typedef struct {
  const char *input, *output; // Borrowed until the process ends.
  bool needs_input;           // Not for --show-dialects or --list-passes.
  bool emits_bytecode, splits_input;
  bool verifies_diagnostics;
  bool sets_threading; // It has -mlir-disable-threading, with either value.
} qo_command_line;
// Exits on --help, --version and on a flag that it does not know.
qo_command_line qo_bridge_parse_command_line(int argc, char **argv);
// Gives `set` each value that one of our flags got, until it returns false.
bool qo_bridge_visit_flags(MlirContext context,
                           bool (*set)(MlirContext context, const char *name, const char *value));
// On the top-level op: {producer = "...", version = 6}, for -emit-bytecode.
#define QO_BYTECODE_HEADER_ATTR "bytecode.header"

typedef struct {
  MlirStringRef bytes; // A NUL follows them.
  const char *name;
  // Diagnostics after parsing quote the file `name` instead of `bytes`.
  bool quotes_the_file;
  MlirContext settings; // Each chunk has a context of its own, with the data of this.
  int64_t max_threads;  // With 1, those contexts are serial.
  // Runs between parsing a chunk and its passes. When it gives false, the run fails without a word.
  bool (*before_passes)(void *data, MlirContext context, qo_pass_watch **out_watch);
  void (*after_chunk)(void *data, bool is_written);
  // If set, it takes the place of the passes of the command line.
  bool (*run_passes)(void *data, MlirOperation op);
  const char *last_passes; // After those of the command line. May be NULL.
  // If set, it gets the result, and MLIR writes nothing.
  bool (*write)(void *data, MlirOperation op);
  void *data;
  int descriptor;  // Of the output.
  int write_errno; // Set if writing to it failed.
} qo_opt_run;
// Runs MlirOptMain.
bool qo_bridge_run_opt(qo_opt_run *run);
// Runs the passes of the command line on another op, and destroys `watch`.
bool qo_bridge_run_command_line_passes(MlirOperation op, qo_pass_watch *watch);

QO_END_C
#endif
