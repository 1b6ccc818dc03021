#include "lib/driver/run_job.h"

#include "lib/exec/files.h"
#include "lib/exec/profile.h"
#include "lib/exec/progress.h"
#include "lib/exec/side_by_side.h"
#include "lib/formats/npy.h"
#include "lib/ir/files.h"
#include "lib/ir/limits.h"
#include "lib/ir/registry.h"
#include "lib/reader/source.h"
#include "lib/support/file.h"
#include "lib/tensor/closeness.h"
#include "lib/tensor/print.h"
#include "quant-opt/driver.h"
#include "quant-opt/func.h"

#include <inttypes.h>
#include <sys/stat.h>

// Of a longer data set, only this many samples are printed from each end.
enum { PRINTED_SAMPLES = 3 };

// Tuples count as their elements, and tokens not at all.
typedef struct {
  MlirType type;
  qo_npy_writer writer; // Without an output, the result is printed.
  qo_npy_reader *expected;
} result;

typedef struct {
  const qo_job *job;
  qo_arena arena;
  qo_run_files *files;
  qo_workspace *ws;
  MlirOperation func;
  qo_executor *executor;
  qo_dataset *dataset;
  qo_output *trace;
  QO_LIST(result) results;
  QO_LIST(qo_tensor *) values; // Those of the current sample.
  qo_progress progress;
  int64_t mismatch_count; // Of samples.
  qo_error first_mismatch;
  bool has_failed;
  qo_error *error;
} session;

//===--- Setting up ---------------------------------------------------------------------------===//

static void add_result(session *s, MlirType type) {
  qo_dtype dtype;
  if (qo_dtype_of(type, &dtype)) QO_PUSH(&s->arena, &s->results, (result){.type = type});
  for (int64_t i = 0; mlirTypeIsATuple(type) && i < mlirTupleTypeGetNumTypes(type); ++i)
    add_result(s, mlirTupleTypeGetType(type, i));
}

static void add_value(session *s, qo_workspace *ws, MlirType type, qo_tensor *value) {
  qo_dtype dtype;
  if (qo_dtype_of(type, &dtype)) QO_PUSH(&s->arena, &s->values, value);
  for (int64_t i = 0; mlirTypeIsATuple(type) && i < mlirTupleTypeGetNumTypes(type); ++i)
    add_value(s, ws, mlirTupleTypeGetType(type, i), qo_tuple_element(ws, value, i));
}

static bool check_count(const session *s, MlirOperation func, qo_words paths, const char *flag,
                        qo_error *error) {
  if (paths.count == 0 || paths.count == s->results.count) return true;
  return qo_fail(error, "@%s has %" PRId64 " result%s, but got %" PRId64 " --%s; give one for each",
                 qo_symbol_name(func), s->results.count, s->results.count == 1 ? "" : "s",
                 paths.count, flag);
}

static bool open_expected(session *s, const char *path, result *r, qo_error *error) {
  if (!qo_run_files_add_input(s->files, path, "an expected result", error)) return false;
  r->expected = qo_npy_open(path, error);
  if (!r->expected || !qo_dataset_is_stacked(s->dataset)) return r->expected != NULL;
  qo_dims shape = qo_npy_shape(r->expected);
  if (shape.count && shape.at[0] && shape.at[0] % qo_dataset_count(s->dataset) == 0) return true;
  return qo_fail(error, "%s: has the shape %s, but the inputs hold %" PRId64 " samples", path,
                 qo_dims_format(shape).text, qo_dataset_count(s->dataset));
}

// In one pipe or open file, their samples would alternate. A device such as /dev/null may take all.
static bool share_a_stream(qo_output *a, qo_output *b) {
  struct stat x, y;
  return fstat(fileno(qo_output_stream(a)), &x) == 0 &&
         fstat(fileno(qo_output_stream(b)), &y) == 0 && x.st_dev == y.st_dev &&
         x.st_ino == y.st_ino && !S_ISCHR(x.st_mode);
}

static bool open_trace(session *s, qo_error *error) {
  if (!s->job->trace_path) return true;
  if (qo_dataset_count(s->dataset) != 1)
    return qo_fail(error, "--trace records one sample, but the inputs hold %" PRId64,
                   qo_dataset_count(s->dataset));
  s->trace = qo_output_open(s->files, s->job->trace_path, "the trace", error);
  return s->trace != NULL;
}

static bool open_files(session *s, MlirOperation func, qo_error *error) {
  const qo_job *job = s->job;
  qo_types types = qo_function_results(&s->arena, qo_func_type(func));
  for (int64_t i = 0; i < types.count; ++i) add_result(s, types.at[i]);
  s->dataset = qo_dataset_open(func, &job->inputs, error);
  if (!s->dataset || !check_count(s, func, job->output_paths, "output", error) ||
      !check_count(s, func, job->expected_paths, "expect", error))
    return false;
  for (int64_t i = 0; i < job->expected_paths.count; ++i)
    if (!open_expected(s, job->expected_paths.at[i], &s->results.at[i], error)) return false;

  int64_t samples =
      qo_dataset_is_stacked(s->dataset) ? qo_dataset_count(s->dataset) : QO_NPY_UNSTACKED;
  for (int64_t i = 0; i < job->output_paths.count; ++i) {
    const char *role = qo_arena_printf(&s->arena, "result %" PRId64, i);
    qo_output *output = qo_output_open(s->files, job->output_paths.at[i], role, error);
    if (!output) return false;
    for (int64_t k = 0; k < i; ++k)
      if (share_a_stream(output, s->results.at[k].writer.output))
        return qo_fail(error, "%s: is given for two results", qo_output_path(output));
    s->results.at[i].writer = (qo_npy_writer){.output = output, .sample_count = samples};
  }
  return true;
}

//===--- One sample ---------------------------------------------------------------------------===//

static void print_result(session *s, int64_t sample, int64_t index, qo_tensor *value) {
  int64_t count = qo_dataset_count(s->dataset), skipped = count - INT64_C(2) * PRINTED_SAMPLES;
  if (skipped > 1 && sample >= PRINTED_SAMPLES && sample < count - PRINTED_SAMPLES) {
    if (sample == PRINTED_SAMPLES && index == 0) printf("... %" PRId64 " more samples\n", skipped);
    return;
  }
  qo_progress_clear(&s->progress);
  if (qo_dataset_is_stacked(s->dataset)) printf("sample %" PRId64 ", ", sample);
  printf("result %" PRId64 ": %s\n", index, qo_tensor_format_type(value).text);
  qo_tensor_print(stdout, value);
  putchar('\n');
}

// Integers in the file are compared with stored values, and floats with real ones.
static bool agrees(session *s, qo_workspace *ws, qo_tensor *stored, qo_tensor *real,
                   qo_tensor *expected) {
  qo_tensor *actual = qo_dtype_is_float(expected->dtype) ? real : stored;
  if (!qo_dims_equal(actual->shape, expected->shape))
    return qo_refuse(ws, "got the shape %s, but expected %s", qo_dims_format(actual->shape).text,
                     qo_dims_format(expected->shape).text);
  bool has_floats = qo_dtype_is_float(actual->dtype) || qo_dtype_is_float(expected->dtype);
  bool has_complex = qo_dtype_is_complex(actual->dtype) || qo_dtype_is_complex(expected->dtype);
  // A float64 file stands for the values that the result's type rounds it to.
  if (qo_dtype_is_complex(actual->dtype) || (qo_dtype_is_float(actual->dtype) && !has_complex))
    expected = qo_convert(ws, expected, actual->dtype);
  qo_dtype common = has_floats ? QO_F64 : actual->dtype == QO_U64 ? QO_U64 : QO_I64;
  if (has_complex) common = QO_COMPLEX_F64;
  qo_tensor *agree = qo_are_within(ws, qo_convert(ws, actual, common),
                                   qo_convert(ws, expected, common), s->job->tolerance);
  char criterion[64];
  snprintf(criterion, sizeof criterion, " by more than %g", s->job->tolerance);
  return qo_require_agreement(ws, agree, actual, expected, criterion);
}

// The samples of the file are stacked on a new first axis, or joined along their own.
static qo_tensor *read_expected(session *s, qo_workspace *ws, qo_npy_reader *reader, int64_t sample,
                                const qo_tensor *actual, qo_error *error) {
  if (!qo_dataset_is_stacked(s->dataset)) return qo_npy_read(ws, reader, error);
  qo_dims shape = qo_npy_shape(reader);
  int64_t rows = shape.at[0] / qo_dataset_count(s->dataset);
  if (rows == 1 && shape.count != actual->shape.count)
    return qo_npy_read_sample(ws, reader, sample, error);
  return qo_npy_read_rows(ws, reader, sample * rows, rows, error);
}

static bool check_result(session *s, qo_workspace *ws, int64_t sample, int64_t index,
                         qo_tensor *real, bool *out_differs, qo_error *error) {
  bool is_stacked = qo_dataset_is_stacked(s->dataset);
  qo_tensor *expected = read_expected(s, ws, s->results.at[index].expected, sample, real, error);
  if (!expected || agrees(s, ws, s->values.at[index], real, expected)) return expected != NULL;
  if (s->mismatch_count == 0 && !*out_differs) {
    qo_error *first = &s->first_mismatch;
    qo_fail(first, "result %" PRId64 " differs from %s: %s", index,
            s->job->expected_paths.at[index], qo_workspace_error(ws));
    if (is_stacked) qo_fail(first, "sample %" PRId64 ": %s", sample, first->message);
  }
  qo_workspace_clear_error(ws);
  *out_differs = true;
  return true;
}

static void write_text(MlirStringRef text, void *stream) {
  fwrite(text.data, 1, text.length, stream);
}

static bool execute(session *s, qo_tensors arguments, qo_tensors *out_results) {
  if (!s->trace) return qo_executor_run(s->executor, arguments, out_results);
  MlirModule trace = qo_executor_trace(s->executor, arguments, out_results);
  if (QO_IS_NULL(trace)) return false;
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
  mlirOperationPrintWithFlags(mlirModuleGetOperation(trace), flags, write_text,
                              qo_output_stream(s->trace));
  mlirOpPrintingFlagsDestroy(flags);
  mlirModuleDestroy(trace);
  return true;
}

static bool deliver(session *s, qo_workspace *ws, int64_t sample, qo_tensors results) {
  qo_error *error = s->error;
  s->values.count = 0;
  for (int64_t i = 0; i < results.count; ++i)
    add_value(s, ws, mlirFunctionTypeGetResult(qo_func_type(s->func), i), results.at[i]);

  bool differs = false;
  for (int64_t i = 0; i < s->results.count; ++i) {
    result *r = &s->results.at[i];
    qo_tensor *real = qo_compute(ws, qo_real_values(ws, s->values.at[i], r->type));
    if (!real) return qo_fail(error, "result %" PRId64 ": %s", i, qo_workspace_error(ws));
    if (!r->writer.output) print_result(s, sample, i, real);
    if (r->writer.output && !qo_npy_append(ws, &r->writer, real, error)) return false;
    if (r->expected && !check_result(s, ws, sample, i, real, &differs, error)) return false;
  }
  s->mismatch_count += differs;
  return true;
}

static bool consume(void *data, qo_workspace *ws, int64_t sample, qo_tensors results) {
  session *s = data;
  s->has_failed = !deliver(s, ws, sample, results);
  qo_progress_update(&s->progress, sample + 1);
  return !s->has_failed;
}

static bool run_sample(session *s, int64_t sample) {
  qo_tensors arguments, results;
  if (!qo_dataset_read(s->ws, s->dataset, sample, &arguments, s->error)) return false;
  if (execute(s, arguments, &results)) return consume(s, s->ws, sample, results);
  return qo_dataset_is_stacked(s->dataset) &&
         qo_fail(s->error, "stopped at sample %" PRId64, sample);
}

static bool run_samples(session *s) {
  qo_scope scope = qo_scope_begin(s->ws);
  for (int64_t sample = 0; !s->has_failed && sample < qo_dataset_count(s->dataset);) {
    s->has_failed = !run_sample(s, sample++);
    qo_scope_end(s->ws, scope);
    if (sample == 1 && !s->has_failed)
      sample = qo_run_side_by_side(s->executor, s->dataset, sample, consume, s);
  }
  return !s->has_failed;
}

//===--- The whole job ------------------------------------------------------------------------===//

static bool commit(session *s, qo_error *error) {
  for (int64_t i = 0; i < s->results.count; ++i) {
    qo_npy_writer *writer = &s->results.at[i].writer;
    if (writer->output && !qo_npy_finish(writer, error)) return false;
  }
  if (s->trace && !qo_output_close(s->trace, error)) return false;
  qo_exec_files *written = qo_executor_files(s->executor);
  if (written->run) {
    written->inputs = qo_dataset_fingerprint(s->ws, &s->arena, s->dataset, error);
    if (!written->inputs) return false;
  }
  if (!qo_flush_stdout(error) || !qo_executor_finish(s->executor)) return false;
  qo_executor_destroy(s->executor); // It holds a part of the run.
  s->executor = NULL;
  return qo_run_files_commit(s->files, error);
}

// Results that differ from the expected ones are written too, to be looked at.
static bool finish(session *s, qo_error *error) {
  if (!commit(s, error)) return false;
  if (s->mismatch_count == 0) return true;
  if (!qo_dataset_is_stacked(s->dataset)) return qo_fail(error, "%s", s->first_mismatch.message);
  return qo_fail(error, "%s; %" PRId64 " of %" PRId64 " samples differ", s->first_mismatch.message,
                 s->mismatch_count, qo_dataset_count(s->dataset));
}

static bool protect_inputs(session *s, qo_error *error) {
  const char *plugin;
  for (int64_t i = 0; (plugin = qo_registered_plugin(i)); ++i)
    if (!qo_run_files_add_input(s->files, plugin, "a plugin", error)) return false;
  return qo_run_files_add_input(s->files, s->job->module_path, "the module", error);
}

static bool run_module(session *s, MlirOperation module, qo_error *error) {
  MlirOperation func = s->func = qo_find_entry(module, s->job->entry);
  if (QO_IS_NULL(func)) return false;
  s->executor = qo_executor_create(s->ws, func, &s->job->options);
  if (!s->executor || !open_files(s, func, error) || !open_trace(s, error)) return false;

  qo_profile *profile = s->job->prints_profile ? qo_executor_profile(s->executor) : NULL;
  s->progress = qo_progress_start("running", qo_dataset_count(s->dataset));
  bool succeeded = run_samples(s);
  qo_progress_clear(&s->progress);
  if (succeeded && profile) qo_profile_print(stderr, profile);
  return succeeded && finish(s, error);
}

bool qo_job_run(MlirContext context, const qo_job *job, qo_error *error) {
  error->message[0] = '\0';
  if (job->tolerance < 0) return qo_fail(error, "the tolerance cannot be negative");
  session s = {.job = job,
               .error = error,
               .files = qo_run_files_begin(NULL),
               .ws = qo_limited_workspace(context)};
  qo_context_set_files(context, s.files);
  qo_workspace_set_threads(s.ws, job->threads);
  qo_source source;
  bool is_read =
      qo_source_read(context, job->module_path, &source) && qo_source_check_flags(&source);
  MlirModule module = is_read ? qo_source_module(context, &source) : (MlirModule){0};
  qo_source_release(&source);
  bool succeeded = !QO_IS_NULL(module) && protect_inputs(&s, error) &&
                   (!job->unpack || job->unpack(module)) &&
                   run_module(&s, mlirModuleGetOperation(module), error);

  for (int64_t i = 0; i < s.results.count; ++i) qo_npy_close(s.results.at[i].expected);
  qo_dataset_close(s.dataset);
  qo_executor_destroy(s.executor);
  qo_context_set_files(context, NULL);
  qo_run_files_end(s.files);
  qo_workspace_destroy(s.ws);
  qo_arena_clear(&s.arena);
  if (!QO_IS_NULL(module)) mlirModuleDestroy(module);
  return succeeded;
}
