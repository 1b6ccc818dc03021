// What `evaluate` hooks call to get at their operands, results and state.
#include "lib/exec/executor.h"

#include <inttypes.h>
#include <stdio.h>

qo_tensors qo_tensors_slice(qo_tensors tensors, int64_t first, int64_t end) {
  first = QO_MAX(first, 0);
  end = QO_MIN(end, tensors.count);
  return first < end ? (qo_tensors){tensors.at + first, end - first} : QO_NO_TENSORS;
}

bool qo_eval_error(qo_eval *e, const char *format, ...) {
  qo_error error;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  qo_refuse(e->ws, "%s", error.message);
  return false;
}

//===--- Operands and results -----------------------------------------------------------------===//

qo_tensor *qo_input(qo_eval *e, int64_t index) {
  if (index >= 0 && index < e->inputs.count) return e->inputs.at[index];
  return qo_refuse(e->ws, "it has no operand %" PRId64, index);
}

bool qo_input_dims(qo_eval *e, int64_t index, qo_dims *out_values) {
  return qo_tensor_to_dims(e->ws, qo_input(e, index), out_values);
}

bool qo_input_int(qo_eval *e, int64_t index, int64_t *out_value) {
  qo_dims values;
  *out_value = 0;
  if (!qo_input_dims(e, index, &values)) return false;
  if (values.count != 1)
    return qo_eval_error(e, "operand %" PRId64 " must be one number, but is %s", index,
                         qo_dims_format(values).text);
  *out_value = values.at[0];
  return true;
}

qo_dtype qo_output_dtype(qo_eval *e, int64_t index) {
  const qo_step *step = e->internals->site->step;
  // Kernels refuse a tuple, which is how a result that is no tensor gets reported.
  if (index < 0 || index >= step->output_count || !step->outputs[index].has_dtype) return QO_TUPLE;
  if (!step->dequantizes || !step->outputs[index].is_quantized) return step->outputs[index].dtype;
  const qo_codec *codec = qo_eval_codec(e, qo_result_type(step->op, index));
  return codec ? codec->scales->dtype : QO_TUPLE;
}

bool qo_return(qo_eval *e, qo_tensor *result) { return qo_return_all(e, QO_TENSORS(result)); }

bool qo_return_all(qo_eval *e, qo_tensors results) {
  for (int64_t i = 0; i < results.count; ++i) {
    if (!results.at[i]) return false;
    if (i < e->output_count) e->outputs[i] = results.at[i];
  }
  return true;
}

bool qo_evaluate_identity(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return_all(e, e->inputs);
}

qo_tensor *qo_eval_once(qo_eval *e, qo_derivation *derive, int64_t index, qo_tensors sources) {
  qo_site *site = e->internals->site;
  qo_derived *derived = site->derived;
  while (derived && (derived->derive != derive || derived->index != index)) derived = derived->next;
  bool is_current = derived && derived->source_count == sources.count;
  for (int64_t i = 0; is_current && i < sources.count; ++i)
    is_current = derived->sources[i] == sources.at[i];
  if (is_current) return derived->value;

  qo_tensor *value = derive(e, e->internals->op, index);
  if (!value || derived || !qo_tensors_are_constant(sources)) return value;
  derived = qo_arena_alloc(&e->internals->executor->arena, 1,
                           sizeof *derived + (size_t)sources.count * sizeof(qo_tensor *));
  *derived = (qo_derived){derive, index, sources.count, qo_tensor_retain(value), site->derived};
  for (int64_t i = 0; i < sources.count; ++i) derived->sources[i] = qo_tensor_retain(sources.at[i]);
  site->derived = derived;
  qo_tensor_mark_constant(value);
  return value;
}

//===--- Quantized values ---------------------------------------------------------------------===//

const qo_codec *qo_eval_codec(qo_eval *e, MlirType type) {
  qo_executor *executor = e->internals->executor;
  if (!qo_is_quantized(type)) return NULL;
  const void *key = qo_element_type(type).ptr;
  qo_codec *kept = qo_map_get(&executor->codecs_by_type, key);
  if (kept) return kept;
  qo_codec made = qo_codec_of(e->ws, &executor->arena, type);
  if (!made.scales) return NULL;
  kept = QO_NEW(&executor->arena, qo_codec, 1);
  *kept = made;
  qo_tensor_retain(kept->scales);
  qo_tensor_retain(kept->zero_points);
  qo_map_set(&executor->arena, &executor->codecs_by_type, key, kept);
  QO_PUSH(&executor->arena, &executor->codecs, kept);
  return kept;
}

static qo_tensor *dequantize_input(qo_eval *e, MlirOperation op, int64_t index) {
  const qo_codec *from = qo_eval_codec(e, qo_operand_type(op, index));
  return from ? qo_dequantize(e->ws, e->internals->site->inputs[index], from) : NULL;
}

static qo_tensor *center_input(qo_eval *e, MlirOperation op, int64_t index) {
  const qo_codec *from = qo_eval_codec(e, qo_operand_type(op, index));
  return from ? qo_subtract_zero_points(e->ws, e->internals->site->inputs[index], from) : NULL;
}

static qo_tensor *derive_if_quantized(qo_eval *e, qo_derivation *derive, int64_t index) {
  qo_tensor *input = qo_input(e, index);
  if (!input || !qo_is_quantized(qo_operand_type(e->internals->op, index))) return input;
  return qo_eval_once(e, derive, index, QO_TENSORS(e->internals->site->inputs[index]));
}

qo_tensor *qo_input_dequantized(qo_eval *e, int64_t index) {
  return derive_if_quantized(e, dequantize_input, index);
}

qo_tensor *qo_input_centered(qo_eval *e, int64_t index) {
  return derive_if_quantized(e, center_input, index);
}

qo_tensor *qo_output_from_real(qo_eval *e, int64_t index, qo_tensor *real) {
  MlirType type = qo_result_type(e->internals->op, index);
  if (!qo_is_quantized(type)) return qo_convert(e->ws, real, qo_output_dtype(e, index));
  const qo_codec *to = qo_eval_codec(e, type);
  return to ? qo_quantize(e->ws, qo_convert(e->ws, real, to->scales->dtype), to) : NULL;
}

//===--- State and side effects ---------------------------------------------------------------===//

void *qo_eval_state(qo_eval *e, const qo_state_def *def, const char *key) {
  qo_executor *executor = e->internals->executor;
  MlirOperation op = e->internals->op;
  if (key || def->finish) ++executor->effect_count;
  const void *address = key ? (const void *)qo_intern(qo_context(op), qo_ref(key)) : op.ptr;
  qo_state *first = qo_map_get(&executor->states_by_key, address);
  for (qo_state *state = first; state; state = state->next)
    if (state->def == def) return state->memory;

  executor->remembers |= !def->is_cache;
  qo_state *state = QO_NEW(&executor->arena, qo_state, 1);
  *state = (qo_state){def, op, qo_arena_alloc(&executor->arena, 1, def->size), first};
  qo_map_set(&executor->arena, &executor->states_by_key, address, state);
  QO_PUSH(&executor->arena, &executor->states, state);
  return state->memory;
}

bool qo_eval_may_write(const qo_eval *e) { return e->internals->executor->options.writes_files; }

const char *qo_eval_log_dir(const qo_eval *e) { return e->internals->executor->options.log_dir; }
