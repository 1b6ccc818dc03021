// Ops that keep a state from one run to the next, as they do in LiteRT: LSTMs, RNNs and SVDF.
#include "dialects/tf/rows.h"
#include "dialects/tfl/lstm.h"

//===--- State --------------------------------------------------------------------------------===//

typedef struct {
  qo_tensor *values[4]; // Retained. NULL before the first run.
} kept_state;

static void release_state(void *state) {
  kept_state *kept = state;
  for (int64_t i = 0; i < QO_COUNT(kept->values); ++i) qo_tensor_release(kept->values[i]);
}

static qo_tensor **slot_of(qo_eval *e, MlirOperation op, int64_t operand) {
  static const qo_state_def def = {.size = sizeof(kept_state), .destroy = release_state};
  kept_state *kept = qo_eval_state(e, &def, NULL);
  return &kept->values[qo_dims_find(qo_tfl_builtin_of(op)->state, operand)];
}

// With a row for each of `batch`.
static qo_tensor *load_state(qo_eval *e, MlirOperation op, int64_t operand, int64_t batch) {
  qo_tensor *kept = *slot_of(e, op, operand);
  return qo_reshape(e->ws, kept ? kept : qo_input(e, operand), QO_DIMS(batch, QO_DYNAMIC));
}

static bool store_state(qo_eval *e, MlirOperation op, int64_t operand, qo_tensor *value) {
  qo_tensor **slot = slot_of(e, op, operand);
  if (!qo_compute(e->ws, value)) return false;
  qo_tensor_retain(value);
  qo_tensor_release(*slot);
  *slot = value;
  return true;
}

//===--- Sequences ----------------------------------------------------------------------------===//

// One direction of an op. An RNN has no cell, and of the operands only some of the first gate's.
typedef struct {
  qo_tfl_lstm_operands at;
  bool is_lstm;
} direction;

typedef struct {
  direction forward, backward;
  int64_t auxiliary_input; // Not 0 for an op with both directions.
} recurrence;

static const recurrence *recurrence_of(MlirOperation op) { return qo_tfl_builtin_of(op)->how; }

static int64_t time_axis(MlirOperation op) {
  MlirAttribute is_time_major = qo_attr(op, "time_major");
  return QO_IS_NULL(is_time_major) || qo_as_bool(is_time_major) ? 0 : 1;
}

static void advance(qo_eval *e, MlirOperation op, const direction *d, qo_tensor *x,
                    qo_tensor *auxiliary, qo_tfl_lstm_state *state) {
  qo_workspace *ws = e->ws;
  if (d->is_lstm && qo_is_quantized(qo_operand_type(op, 0))) {
    qo_tfl_integer_lstm_step(e, op, &d->at, x, state);
  } else if (d->is_lstm) {
    qo_tfl_lstm_step(e, op, &d->at, x, auxiliary, state);
  } else {
    qo_tensor *sum =
        qo_add(ws, qo_tfl_weigh_rows(e, op, x, d->at.input_weights), qo_input(e, d->at.biases));
    if (auxiliary)
      sum = qo_add(ws, sum, qo_tfl_weigh_rows(e, op, auxiliary, d->at.auxiliary_weights));
    sum = qo_add(ws, sum, qo_tfl_weigh_rows(e, op, state->output, d->at.recurrent_weights));
    state->output = qo_tfl_activate(ws, op, sum);
  }
}

static qo_tensor *at_time(qo_workspace *ws, qo_tensor *x, int64_t axis, int64_t time,
                          int64_t batch) {
  return qo_reshape(ws, qo_slice_axis(ws, x, axis, time, time + 1), QO_DIMS(batch, QO_DYNAMIC));
}

// The outputs for a sequence of rank 3. `auxiliary` may be NULL.
static qo_tensor *run_direction(qo_eval *e, MlirOperation op, const direction *d, qo_tensor *x,
                                qo_tensor *auxiliary) {
  qo_workspace *ws = e->ws;
  if (!x || x->shape.count != 3 || x->count == 0)
    return qo_refuse(ws, "needs a sequence of rank 3 that is not empty");
  int64_t axis = time_axis(op), length = x->shape.at[axis], batch = x->shape.at[1 - axis];
  qo_tfl_lstm_state state = {load_state(e, op, d->at.state, batch),
                             d->is_lstm ? load_state(e, op, d->at.state + 1, batch) : NULL};
  QO_SCRATCH(arena);
  QO_LIST(qo_tensor *) outputs = {0};
  for (int64_t i = 0; i < length && !qo_workspace_error(ws); ++i) {
    int64_t time = d == &recurrence_of(op)->backward ? length - 1 - i : i;
    qo_scope scope = qo_scope_begin(ws);
    advance(e, op, d, at_time(ws, x, axis, time, batch),
            auxiliary ? at_time(ws, auxiliary, axis, time, batch) : NULL, &state);
    qo_tensor *output = qo_reshape(ws, qo_compute(ws, state.output),
                                   qo_dims_insert(QO_DIMS(batch, QO_DYNAMIC), axis, 1));
    qo_scope_keep(ws, scope, 3, (qo_tensor *[]){output, state.output, qo_compute(ws, state.cell)});
    QO_PUSH(&arena, &outputs, output);
  }
  qo_tensor *y = qo_workspace_error(ws) ? NULL : qo_concat(ws, outputs.count, outputs.at, axis);
  if (!y || !store_state(e, op, d->at.state, state.output) ||
      (d->is_lstm && !store_state(e, op, d->at.state + 1, state.cell)))
    return NULL;
  return d == &recurrence_of(op)->backward ? qo_reverse(ws, y, QO_DIMS(axis)) : y;
}

// A matrix is one step.
static bool evaluate_forward(qo_eval *e, MlirOperation op) {
  const direction *d = &recurrence_of(op)->forward;
  qo_tensor *x = qo_input(e, 0);
  if (x->shape.count != 2) return qo_return(e, run_direction(e, op, d, x, NULL));
  qo_tensor *y = run_direction(
      e, op, d, qo_reshape(e->ws, x, qo_dims_insert(x->shape, time_axis(op), 1)), NULL);
  return qo_return(e, qo_reshape(e->ws, y, QO_DIMS(x->shape.at[0], QO_DYNAMIC)));
}

// An auxiliary input without weights is the input of the backward direction.
static bool evaluate_both_ways(qo_eval *e, MlirOperation op) {
  const recurrence *r = recurrence_of(op);
  qo_tensor *x = qo_input(e, 0);
  qo_tensor *other =
      qo_tfl_is_given(op, r->auxiliary_input) ? qo_input(e, r->auxiliary_input) : NULL;
  if (other && other->count == 0) other = NULL;
  int64_t last_weights =
      r->forward.at.auxiliary_weights + (r->forward.is_lstm ? QO_OUTPUT_GATE : 0);
  qo_tensor *auxiliary = qo_tfl_is_given(op, last_weights) ? other : NULL;
  qo_tensor *forward = run_direction(e, op, &r->forward, x, auxiliary);
  qo_tensor *backward =
      run_direction(e, op, &r->backward, other && !auxiliary ? other : x, auxiliary);
  if (!qo_attr_bool(op, "merge_outputs")) return qo_return_all(e, QO_TENSORS(forward, backward));
  return qo_return(e, qo_concat(e->ws, 2, (qo_tensor *[]){forward, backward}, 2));
}

static int64_t output_size(MlirOperation op, const direction *d) {
  int64_t weights = d->at.recurrent_weights + (d->is_lstm ? QO_OUTPUT_GATE : 0);
  return qo_dim(qo_operand_type(op, weights), -1);
}

static bool infer_sequence(MlirOperation op, MlirType *types, qo_error *error) {
  const recurrence *r = recurrence_of(op);
  qo_dims shape, sizes = QO_DIMS(output_size(op, &r->forward));
  if (r->auxiliary_input) qo_dims_push(&sizes, output_size(op, &r->backward));
  if (qo_as_bool(qo_attr(op, "merge_outputs"))) sizes = QO_DIMS(qo_dims_sum(sizes));
  if (!qo_tf_operand_shape(op, 0, &shape) || shape.count == 0) return true;
  for (int64_t i = 0; i < QO_MIN(sizes.count, qo_result_count(op)); ++i) {
    shape.at[shape.count - 1] = sizes.at[i];
    if (!qo_tf_set_shape(&types[i], shape, error)) return false;
  }
  return true;
}

//===--- SVDF ---------------------------------------------------------------------------------===//
// Each filter weighs the features, and then its own last results. A unit sums `rank` filters.

enum { FEATURE_WEIGHTS = 1, TIME_WEIGHTS, SVDF_BIAS, SVDF_STATE };

static bool infer_svdf(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t filters = qo_dim(qo_operand_type(op, FEATURE_WEIGHTS), 0);
  int64_t units = filters == QO_DYNAMIC ? filters : filters / qo_attr_int(op, "rank");
  return qo_tf_set_shape(types, QO_DIMS(qo_dim(qo_operand_type(op, 0), 0), units), error);
}

// Takes in `latest`, [batch, filters], and gives the units with their bias.
static qo_tensor *remember_and_sum(qo_eval *e, MlirOperation op, qo_tensor *latest,
                                   qo_tensor *weights) {
  qo_workspace *ws = e->ws;
  if (!latest || !weights || latest->shape.count != 2 || weights->shape.count != 2)
    return qo_refuse(ws, "needs an input and weights of rank 2");
  int64_t batch = latest->shape.at[0];
  qo_tensor *memory = qo_reshape(ws, load_state(e, op, SVDF_STATE, batch),
                                 qo_dims_insert(weights->shape, 0, batch));
  qo_tensor *parts[] = {qo_slice_axis(ws, memory, 2, 1, weights->shape.at[1]),
                        qo_reshape(ws, latest, qo_dims_insert(latest->shape, 2, 1))};
  memory = qo_concat(ws, 2, parts, 2);
  if (!store_state(e, op, SVDF_STATE, memory)) return NULL;
  qo_tensor *filters = qo_reduce(
      ws, QO_ADD, qo_multiply(ws, qo_convert(ws, memory, weights->dtype), weights), QO_DIMS(2));
  qo_tensor *units = qo_reduce(
      ws, QO_ADD, qo_reshape(ws, filters, QO_DIMS(batch, QO_DYNAMIC, qo_attr_int(op, "rank"))),
      QO_DIMS(2));
  return qo_tfl_is_given(op, SVDF_BIAS) ? qo_add(ws, units, qo_input(e, SVDF_BIAS)) : units;
}

static bool evaluate_svdf(qo_eval *e, MlirOperation op) {
  qo_tensor *latest = qo_tfl_weigh_rows(e, op, qo_input(e, 0), FEATURE_WEIGHTS);
  return qo_return(
      e, qo_tfl_activate(e->ws, op,
                         remember_and_sum(e, op, latest, qo_input_dequantized(e, TIME_WEIGHTS))));
}

// LiteRT leaves the activation to the range of the result.
static bool svdf_of_levels(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tfl_levels state = qo_tfl_input_levels(e, op, SVDF_STATE), to = qo_tfl_output_levels(e, op);
  float to_state = qo_tfl_input_levels(e, op, 0).scale *
                   qo_tfl_input_levels(e, op, FEATURE_WEIGHTS).scale / state.scale;
  float to_result = state.scale * qo_tfl_input_levels(e, op, TIME_WEIGHTS).scale / to.scale;
  qo_tensor *sums = qo_tfl_dense_product(e, op, qo_input_centered(e, 0),
                                         qo_input_centered(e, FEATURE_WEIGHTS), QO_I32);
  qo_tensor *latest = qo_tfl_store(ws, qo_tfl_rescale(ws, sums, to_state), state);
  qo_tensor *units = remember_and_sum(e, op, latest, qo_input_centered(e, TIME_WEIGHTS));
  return qo_return(e, qo_tfl_store(ws, qo_tfl_rescale(ws, units, to_result), to));
}

//===--- Rows ---------------------------------------------------------------------------------===//

// 0 without dynamic range, 1 with it, and 2 if that is asymmetric. Operand 2 is always weights.
static int64_t dynamic_range_level(MlirOperation op) {
  if (!qo_is_float(qo_operand_type(op, 0)) || !qo_is_quantized(qo_operand_type(op, 2))) return 0;
  return qo_attr_bool(op, "asymmetric_quantize_inputs") ? 2 : 1;
}

static int64_t rnn_version(MlirOperation op) { return 1 + dynamic_range_level(op); }

static int64_t lstm_version(MlirOperation op) {
  return dynamic_range_level(op) ? 2 + dynamic_range_level(op) : 1;
}

static int64_t sequence_lstm_version(MlirOperation op) {
  return qo_attr_bool(op, "diagonal_recurrent_tensors") ? 4 : rnn_version(op);
}

static int64_t svdf_version(MlirOperation op) { return 2 * dynamic_range_level(op); }

static bool is_full_kernel(MlirAttribute attr) {
  return qo_attr_row(attr) == &qo_tfl_lstm_kernel_row && qo_str_eq(qo_tfl_case_name(attr), "FULL");
}

// clang-format off
#define MAYBE(name) {name, &qo_tfl_optional}
#define GATES(prefix, suffix) \
  MAYBE(prefix "input" suffix), {prefix "forget" suffix}, {prefix "cell" suffix}, {prefix "output" suffix}
#define OPTIONAL_GATES(prefix, suffix) \
  MAYBE(prefix "input" suffix), MAYBE(prefix "forget" suffix), MAYBE(prefix "cell" suffix), MAYBE(prefix "output" suffix)
#define LSTM_WEIGHTS(prefix) \
  GATES(prefix "input_to_", "_weights"), GATES(prefix "recurrent_to_", "_weights"), \
  MAYBE(prefix "cell_to_input_weights"), MAYBE(prefix "cell_to_forget_weights"), \
  MAYBE(prefix "cell_to_output_weights"), GATES(prefix, "_gate_bias"), \
  MAYBE(prefix "projection_weights"), MAYBE(prefix "projection_bias")
#define LSTM_STATE(prefix) {prefix "input_activation_state"}, {prefix "input_cell_state"}
#define RNN_OPERANDS(prefix) \
  {prefix "weights"}, {prefix "recurrent_weights"}, {prefix "bias"}, {prefix "hidden_state"}

#define LSTM_OPTIONS QO_TFL_ACTIVATION(0), QO_TFL_FLOAT(1, "cell_clip", 0.0), QO_TFL_FLOAT(2, "proj_clip", 0.0)
#define ASYMMETRY(id) QO_TFL_FLAG(id, "asymmetric_quantize_inputs")
#define INTERMEDIATES \
  QO_TFL_TYPE("input_to_input_intermediate"), QO_TFL_TYPE("input_to_forget_intermediate"), \
  QO_TFL_TYPE("input_to_cell_intermediate"), QO_TFL_TYPE("input_to_output_intermediate"), \
  QO_TFL_TYPE("effective_hidden_scale_intermediate")

#define FORWARD(op_name, ...) \
  .results = QO_RESULTS({"output"}), \
  QO_TFL_BUILTIN(op_name, 0, __VA_ARGS__, .infer = infer_sequence, .stored = evaluate_forward)
#define BOTH_WAYS(op_name, ...) \
  .results = QO_RESULTS({"fw_output"}, {"bw_output", NULL, QO_AT_MOST_ONE}), \
  QO_TFL_BUILTIN(op_name, 0, __VA_ARGS__, .infer = infer_sequence, .stored = evaluate_both_ways)
// clang-format on

static const qo_value_def lstm_operands[] = {{"input"},
                                             LSTM_WEIGHTS(""),
                                             LSTM_STATE(""),
                                             OPTIONAL_GATES("", "_layer_norm_coefficients"),
                                             {0}};
static const qo_value_def rnn_operands[] = {{"input"}, RNN_OPERANDS(""), {0}};

static const recurrence lstm = {
    {{1, 5, 9, 12, .norms = 20, .projection = 16, .state = 18}, .is_lstm = true}};
static const recurrence bidirectional_lstm = {
    {{1, 5, 9, 12, .norms = 48, .auxiliary_weights = 40, .projection = 16, .state = 35},
     .is_lstm = true},
    {{18, 22, 26, 29, .norms = 48, .auxiliary_weights = 44, .projection = 33, .state = 37},
     .is_lstm = true},
    .auxiliary_input = 39};
static const recurrence rnn = {{{1, 2, .biases = 3, .state = 4}}};
static const recurrence bidirectional_rnn = {
    {{1, 2, .biases = 3, .auxiliary_weights = 10, .state = 4}},
    {{5, 6, .biases = 7, .auxiliary_weights = 11, .state = 8}},
    .auxiliary_input = 9};

const qo_op_def qo_tfl_recurrent_ops[] = {
    {FORWARD("tfl.lstm", 16, 14, .how = &lstm, .state = {2, {18, 19}},
             .intermediates = qo_tfl_lstm_intermediates, .since = {[QO_I8] = 3},
             .version = lstm_version),
     .operands = lstm_operands,
     .attrs = QO_INHERENT(LSTM_OPTIONS,
                          {"kernel_type",
                           QO_TFL_OPTION("#tfl<lstm_kernel_type_attr FULL>", is_full_kernel,
                                         {3, QO_FLAT_I8}, .enumeration = &qo_tfl_lstm_kernel_row),
                           QO_OPTIONAL, "#tfl<lstm_kernel_type_attr FULL>"},
                          ASYMMETRY(4), INTERMEDIATES)},
    {FORWARD("tfl.unidirectional_sequence_lstm", 44, 71, .how = &lstm, .state = {2, {18, 19}},
             .intermediates = qo_tfl_lstm_intermediates, .since = {[QO_I8] = 2, [QO_I16] = 5},
             .version = sequence_lstm_version),
     .operands = lstm_operands,
     .attrs = QO_INHERENT(LSTM_OPTIONS, QO_TFL_FLAG(3, "time_major"), ASYMMETRY(4),
                          QO_TFL_FLAG(5, "diagonal_recurrent_tensors"), INTERMEDIATES)},
    {BOTH_WAYS("tfl.bidirectional_sequence_lstm", 52, 69, .how = &bidirectional_lstm,
               .state = {4, {35, 36, 37, 38}}, .version = rnn_version),
     .operands = QO_OPERANDS({"input"}, LSTM_WEIGHTS("fw_"), LSTM_WEIGHTS("bw_"), LSTM_STATE("fw_"),
                             LSTM_STATE("bw_"), MAYBE("aux_input"),
                             OPTIONAL_GATES("fw_aux_input_to_", "_weights"),
                             OPTIONAL_GATES("bw_aux_input_to_", "_weights")),
     .attrs = QO_INHERENT(
         LSTM_OPTIONS, QO_TFL_FLAG(3, "merge_outputs"),
         {"time_major", QO_TFL_OPTION("a boolean", mlirAttributeIsABool, {4, QO_FLAT_BOOL, 1})},
         ASYMMETRY(5))},

    {FORWARD("tfl.rnn", 24, 7, .how = &rnn, .state = {1, {4}}, .version = rnn_version),
     .operands = rnn_operands, .attrs = QO_INHERENT(QO_TFL_ACTIVATION(0), ASYMMETRY(1))},
    {FORWARD("tfl.unidirectional_sequence_rnn", 35, 31, .how = &rnn, .state = {1, {4}},
             .version = rnn_version),
     .operands = rnn_operands,
     .attrs = QO_INHERENT(QO_TFL_FLAG(0, "time_major"), QO_TFL_ACTIVATION(1), ASYMMETRY(2))},
    {BOTH_WAYS("tfl.bidirectional_sequence_rnn", 46, 70, .how = &bidirectional_rnn,
               .state = {2, {4, 8}}, .version = rnn_version),
     .operands = QO_OPERANDS({"input"}, RNN_OPERANDS("fw_"), RNN_OPERANDS("bw_"),
                             MAYBE("aux_input"), MAYBE("fw_aux_weights"), MAYBE("bw_aux_weights")),
     .attrs = QO_INHERENT(QO_TFL_FLAG(0, "time_major"), QO_TFL_ACTIVATION(1),
                          QO_TFL_FLAG(2, "merge_outputs"), ASYMMETRY(3))},

    {QO_TFL_BUILTIN("tfl.svdf", 0, 27, 6, .infer = infer_svdf, .stored = evaluate_svdf,
                    .integer = svdf_of_levels, .state = {1, {SVDF_STATE}}, .since = {[QO_I8] = 3},
                    .version = svdf_version),
     .operands = QO_OPERANDS({"input"}, {"feature_weights"}, {"time_weights"},
                             MAYBE("input_gate_bias"), {"activation_state"}),
     .results = QO_RESULTS({"output"}),
     .attrs = QO_INHERENT(QO_TFL_COUNT(0, "rank", 0), QO_TFL_ACTIVATION(1), ASYMMETRY(2))},
    {0},
};
