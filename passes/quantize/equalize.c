// Rescales the channels that weighted ops read, so that one scale suits them all.
#include "lib/quant/channel_sums.h"
#include "lib/quant/equalization.h"
#include "passes/quantize/channel_paths.h"
#include "passes/quantize/study.h"
#include "passes/quantize/weight_matrix.h"
#include "passes/spelling/arithmetic.h"
#include "quant-opt/pass.h"

#include <math.h>

// How many times less noise a change must promise: one of constants, and one that costs an op.
#define LEAST_GAIN 1.05
#define LEAST_GAIN_OF_A_PRODUCT 1.25

// A value, and the weighted ops that read its channels along one axis.
typedef struct {
  QO_LIST(qo_weight_matrix) readers;
  int64_t axis, channels;
  qo_channel_sums sums[QO_FOLD_COUNT];
} input;

static MlirValue value_of(const input *in) {
  const qo_weighted_op *first = &in->readers.at[0].layer;
  return qo_operand(first->op, first->input);
}

static void add_sample(qo_workspace *ws QO_UNUSED, void *state, qo_sighting seen) {
  input *in = state;
  qo_add_to_channel_sums(&in->sums[seen.fold], seen.values, in->axis);
}

//===--- One input ----------------------------------------------------------------------------===//

static qo_tensor *matrix_of(qo_builder *b, const qo_weight_matrix *reader) {
  MlirValue weights = qo_operand(reader->layer.op, reader->layer.weights);
  return qo_to_matrix(qo_builder_workspace(b), reader, qo_const_tensor(b, weights));
}

static double choose_factors(qo_builder *b, const input *in, const int64_t *leaders,
                             double *out_factors) {
  qo_reader *readers = QO_NEW(b->arena, qo_reader, in->readers.count);
  for (int64_t i = 0; i < in->readers.count; ++i) {
    qo_tensor *weights = matrix_of(b, &in->readers.at[i]);
    if (!weights) return 1;
    readers[i] = (qo_reader){in->readers.at[i].shape, qo_tensor_data(weights)};
  }
  double *mean_squares = QO_NEW(b->arena, double, in->channels);
  int64_t *alone = QO_NEW(b->arena, int64_t, in->channels);
  qo_channel_sums fitting = in->sums[QO_FITTING], held_out = in->sums[QO_HELD_OUT];
  for (int64_t c = 0; c < in->channels; ++c) {
    mean_squares[c] = (fitting.squares[c] + held_out.squares[c]) /
                      (double)(fitting.positions + held_out.positions);
    alone[c] = c;
  }
  qo_equalization problem = {.channels = in->channels,
                             .fitting = fitting.ranges,
                             .held_out = held_out.ranges,
                             .mean_squares = mean_squares,
                             .leaders = leaders ? leaders : alone,
                             .readers = readers,
                             .reader_count = in->readers.count,
                             .input_steps = 255,
                             .weight_levels = qo_weight_levels(&in->readers.at[0])};
  return qo_choose_channel_factors(&problem, out_factors);
}

static void divide_weights(qo_builder *b, const qo_weight_matrix *reader, qo_tensor *factors) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_weight_shape shape = reader->shape;
  qo_tensor *weights = qo_reshape(ws, matrix_of(b, reader),
                                  QO_DIMS(shape.groups, QO_DYNAMIC, shape.inputs, shape.taps));
  factors = qo_reshape(ws, factors, QO_DIMS(shape.groups, 1, shape.inputs, 1));
  qo_set_constant_operand(b, reader->layer.op, reader->layer.weights,
                          qo_from_matrix(ws, reader, qo_divide(ws, weights, factors)));
}

static bool has_other_readers(const input *in) {
  int64_t count = 0;
  QO_FOR_EACH_USE(use, value_of(in)) {
    if (qo_role_of(mlirOpOperandGetOwner(use)) != QO_ROLE_SHAPE) ++count;
  }
  return count > in->readers.count;
}

static void multiply_input(qo_builder *b, const input *in, qo_tensor *factors) {
  MlirValue x = value_of(in);
  qo_insert_after_value(b, x);
  b->loc = mlirLocationUnknownGet(b->context); // No layer is to be named after it.
  MlirValue scaled = qo_spell_product(
      b, in->readers.at[0].layer.op, x,
      qo_along_axis(qo_builder_workspace(b), factors, in->axis, qo_rank(qo_type(x))));
  for (int64_t i = 0; i < in->readers.count; ++i)
    qo_set_operand(b, in->readers.at[i].layer.op, in->readers.at[i].layer.input, scaled);
}

static double reach_of(const input *in, int64_t channel) {
  double reach = 0;
  for (const qo_channel_sums *fold = in->sums; fold < in->sums + QO_FOLD_COUNT; ++fold)
    reach = fmax(reach, fmax(-fold->ranges[channel].min, fold->ranges[channel].max));
  return reach;
}

// No channel outgrows the largest, so that the ceilings of a ReLU6 before them stay idle.
static void keep_range(qo_builder *b, const input *in, const int64_t *leaders, double *factors) {
  double top = 0, *limits = QO_NEW(b->arena, double, in->channels);
  for (int64_t c = 0; c < in->channels; ++c) {
    top = fmax(top, reach_of(in, c));
    limits[c] = factors[c];
  }
  for (int64_t c = 0; c < in->channels; ++c)
    limits[leaders[c]] = fmin(limits[leaders[c]], fmax(top / reach_of(in, c) * (1 - 1e-5), 1));
  for (int64_t c = 0; c < in->channels; ++c) factors[c] = limits[leaders[c]];
}

static void equalize(qo_builder *b, const input *in) {
  MlirOperation first = in->readers.at[0].layer.op;
  if (!in->sums[QO_FITTING].positions) return;
  const qo_channel_path *path =
      has_other_readers(in) ? NULL : qo_find_channel_path(b, value_of(in), in->axis);
  if (!path && !(qo_option_bool(b->options, "add-products") && qo_has_spelling(first))) return;
  double *factors = QO_NEW(b->arena, double, in->channels);
  double gain = choose_factors(b, in, path ? qo_path_leaders(path) : NULL, factors);
  if (!(gain >= (path ? LEAST_GAIN : LEAST_GAIN_OF_A_PRODUCT))) return;
  if (path && !qo_option_bool(b->options, "add-products"))
    keep_range(b, in, qo_path_leaders(path), factors);
  qo_explain(b, first, "its input is equalized, for %.1f dB less noise", 10 * log10(gain));

  qo_tensor *vector =
      qo_tensor_from_doubles(qo_builder_workspace(b), QO_F32, QO_DIMS(in->channels), factors);
  if (path)
    qo_scale_along_path(b, path, factors);
  else
    multiply_input(b, in, vector);
  for (int64_t i = 0; i < in->readers.count; ++i) divide_weights(b, &in->readers.at[i], vector);
}

//===--- The module ---------------------------------------------------------------------------===//

typedef QO_LIST(input *) input_list;

// Weights that several ops share are stored once, so no one op may change them.
static bool can_take_factors(qo_builder *b, MlirOperation op, qo_weight_matrix *out_reader) {
  if (!qo_weight_matrix_of(op, out_reader)) return false;
  MlirValue weights = qo_operand(op, out_reader->layer.weights);
  MlirValue x = qo_operand(op, out_reader->layer.input);
  return qo_const_tensor(b, weights) && qo_has_one_use(weights) && qo_is_f32(qo_type(x)) &&
         !qo_is_constant_op(qo_def(x)) && qo_dim(qo_type(x), out_reader->input_axis) > 1;
}

static input_list find_inputs(qo_builder *b, MlirOperation module, qo_study *study) {
  input_list inputs = {0};
  qo_map input_of = {0};
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    qo_weight_matrix reader;
    if (!can_take_factors(b, ops.at[i], &reader)) continue;
    MlirValue x = qo_operand(ops.at[i], reader.layer.input);
    input *in = qo_map_get(&input_of, x.ptr);
    if (!in || in->axis != reader.input_axis) {
      in = QO_NEW(b->arena, input, 1);
      in->axis = reader.input_axis;
      in->channels = qo_dim(qo_type(x), in->axis);
      for (qo_fold fold = 0; fold < QO_FOLD_COUNT; ++fold)
        in->sums[fold] = qo_channel_sums_new(b->arena, in->channels);
      qo_map_set(b->arena, &input_of, x.ptr, in);
      QO_PUSH(b->arena, &inputs, in);
      qo_study_watch(study, (qo_watch){{ops.at[i], reader.layer.input}, add_sample, in});
    }
    QO_PUSH(b->arena, &in->readers, reader);
  }
  return inputs;
}

// From the last to the first, so that a reader's weights already show which of its own channels
// matter to the layers after it.
static bool run(qo_builder *b, MlirOperation module) {
  qo_study *study = qo_study_create(b, QO_ENOUGH_SAMPLES, 0);
  input_list inputs = find_inputs(b, module, study);
  if (!qo_study_run(study, module, "equalizing")) return false;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t i = inputs.count - 1; i >= 0; --i) {
    equalize(b, inputs.at[i]);
    qo_scope_end(ws, scope);
    qo_workspace_clear_error(ws);
  }
  return qo_apply_patterns(b, module, NULL, 0);
}

const qo_pass_def qo_equalize_pass = {
    .name = "quant-equalize",
    .summary = "Rescale the channels between layers, so that one scale suits all of them",
    .description =
        "Run it before lifting. Each small channel that an op with constant weights reads is "
        "multiplied by a factor, and those weights are divided by it. The factors follow from the "
        "channels' ranges on the data and from the weights, and are kept only if they promise less "
        "noise on the held-out samples too.\n\n"
        "A factor goes into the weights or the constant multiplier that the channel comes from, "
        "back through biases, ReLU, ReLU6, pools, pads, reshapes and joins. A ReLU6 becomes a ReLU "
        "and a minimum with a bound for each channel, which quantizing drops again. Where there is "
        "no such path, as after a residual sum, the value is a float anyway, and a product is "
        "added.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(QO_DATA_OPTIONS, {"add-products", QO_OPTION_BOOL, "true",
                                            "Multiply a value whose factors no constant can take"}),
    .run = run,
};
