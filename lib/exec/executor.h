// The insides of the executor, shared by the files of lib/exec.
#ifndef QO_LIB_EXEC_EXECUTOR_H
#define QO_LIB_EXEC_EXECUTOR_H

#include "lib/exec/files.h"
#include "lib/exec/plan.h"
#include "lib/exec/profile.h"
#include "lib/exec/replay.h"
#include "lib/exec/steering.h"
#include "quant-opt/func.h"

typedef struct qo_frame qo_frame;
typedef struct qo_tape qo_tape;

// What qo_eval_once() remembers. The tensors are retained.
typedef struct qo_derived {
  qo_derivation *derive;
  int64_t index, source_count;
  qo_tensor *value;
  struct qo_derived *next;
  qo_tensor *sources[];
} qo_derived;

// One step in one frame.
typedef struct qo_site {
  const qo_step *step;
  // The inputs, the outputs, and the operands as the hook gets them.
  qo_tensor **inputs, **outputs, **hook_inputs;
  // A pure step whose inputs are constants keeps them and its outputs, retained. Once it meets
  // other inputs it varies, and runs every time.
  enum { QO_SITE_NEW, QO_SITE_FOLDED, QO_SITE_VARIES } status;
  bool peeks; // Its hook reads the elements of its inputs, so it runs in a replay too.
  qo_derived *derived;
  qo_frame *frames;        // Of the regions and functions that it has run.
  const char *callee_name; // The function that it last looked up.
  MlirRegion callee;
  qo_profile_row *profile_row;
} qo_site;

// One region as one op runs it. A function has a frame for each path of calls that leads to it, so
// that weights that are passed to it stay constants.
struct qo_frame {
  qo_executor *executor;
  MlirRegion region;
  const qo_plan *plan;
  qo_frame *parent, *next;
  bool is_function;
  int64_t *captured_slots; // In `parent`.
  qo_tensor **slots;       // Retained from definition to last use.
  bool *is_kept;           // For each slot: it has a constant, which stays for the next run.
  // For each step: it is folded, and so are the steps that its inputs come from. It is skipped
  // until a constant that the frame was given changes.
  bool *is_settled;
  bool *is_steady;            // For each slot: it is given to the frame, or defined by such a step.
  qo_site *sites;             // Those of the steps, and then of the terminators.
  const qo_block_plan *block; // The one that is running.
};

typedef struct qo_state {
  const qo_state_def *def;
  MlirOperation op; // The first that asked for it.
  void *memory;
  struct qo_state *next; // With the same key.
} qo_state;

struct qo_executor {
  qo_workspace *ws;
  qo_exec_options options;
  qo_steering steering;
  qo_tape *tape;       // NULL unless this run is traced.
  qo_profile *profile; // NULL unless one was asked for.
  qo_replay replay;
  qo_arena arena;
  qo_planner planner;
  qo_symbols *symbols;
  MlirOperation func;
  qo_frame *entry;
  qo_declared *arguments;

  QO_LIST(MlirOperation) required; // The functions that can run.
  qo_map is_required;
  qo_map stand_ins; // From regions to the bodies of the functions that run in their place.
  QO_LIST(MlirModule) adopted;
  QO_LIST(qo_frame *) frames;
  qo_exec_files files;
  QO_LIST(qo_state *) states;
  qo_map states_by_key;
  bool remembers; // Whether any of them is more than a cache.
  QO_LIST(qo_codec *) codecs;
  qo_map codecs_by_type;

  bool has_effects; // Some op that can run is not pure.
  bool has_failed;  // In any run.
  bool is_reported; // The failure that is on its way out needs no other message.
  int64_t run_count, call_depth, loop_iterations;
  int64_t body_depth;   // Of regions of scalars, which the observer does not see.
  int64_t effect_count; // Grows whenever a hook shows that it must run every time.
  uintptr_t stack_start;
};

struct qo_eval_internals {
  qo_executor *executor;
  MlirOperation op;
  qo_frame *frame; // NULL while preparing, and for an op that runs alone.
  qo_site *site;   // NULL while preparing.
};

//===--- executor.c ---------------------------------------------------------------------------===//

// Without a function.
qo_executor *qo_executor_new(MlirContext context, qo_workspace *ws, const qo_exec_options *options);
// "'tf.Mul' op " and the message, as a diagnostic or in the options' error. Returns false.
bool qo_executor_report(qo_executor *executor, MlirOperation op, const char *format, ...)
    QO_PRINTF(3);

// Whether the runs so far have been functions of their arguments alone.
bool qo_executor_is_stateless(const qo_executor *executor);
// Whether something has to see each op run.
bool qo_executor_is_watched(const qo_executor *executor);
// Runs each step. A tuple of the results, which are computed.
qo_tensor *qo_executor_step_through(qo_executor *executor, qo_tensors arguments);

//===--- survey.c -----------------------------------------------------------------------------===//

// Prepares `root` and all that it can reach, and reports each op that cannot run.
bool qo_executor_survey(qo_executor *executor, MlirOperation root);

//===--- regions.c ----------------------------------------------------------------------------===//

// Fails once the loops of a run have had all the iterations that they may.
bool qo_count_iteration(qo_eval *e);

//===--- run.c --------------------------------------------------------------------------------===//

qo_frame *qo_frame_create(qo_executor *executor, MlirRegion region);
// Releases what a frame or site retains between runs.
void qo_frame_forget(qo_frame *frame);
void qo_site_init(qo_arena *arena, const qo_step *step, qo_site *out_site);
void qo_site_forget(qo_site *site);

// A tuple of the results, in the current scope.
qo_tensor *qo_frame_run(qo_frame *frame, qo_tensors arguments);
// Runs the hook on the site's inputs and checks its outputs. Leaves any error in the workspace.
bool qo_site_evaluate(qo_executor *executor, qo_frame *frame, qo_site *site);

bool qo_tensors_are_constant(qo_tensors tensors);
void qo_tensor_mark_constant(qo_tensor *tensor);
qo_tensors qo_tuple_elements(qo_tensor *tuple);

#endif
