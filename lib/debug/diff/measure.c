#include "lib/debug/diff/measure.h"

#include "lib/debug/diff/levels.h"
#include "lib/formats/npy.h"
#include "quant-opt/kernels.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// An axis that is longer holds no channels, and would take more memory than the tensor.
enum { MAX_CHANNELS = 1 << 18 };

struct qo_measurement {
  const qo_diff_options *options;
  qo_run_files *files;
  qo_diff_layer *layer;
  qo_workspace *ws;
  qo_error *error;
  qo_level_set levels;
  qo_detail_sums *detail;
  qo_npy_writer exports[QO_SIDES];
  int64_t next_index;
  bool has_sums; // The first reading is over.
};

typedef struct {
  int64_t index, count;
  qo_tensor *tensors[QO_SIDES]; // As they were dumped.
  const float *values[QO_SIDES];
} sample;

//===--- Pairs of samples ---------------------------------------------------------------------===//

bool qo_diff_shapes_agree(qo_dims a, qo_dims b) {
  return qo_dims_equal(qo_dims_without(a, 1), qo_dims_without(b, 1));
}

static bool check_shapes(qo_measurement *m, const sample *s) {
  const qo_tensor *x = s->tensors[QO_EXPECTED], *y = s->tensors[QO_ACTUAL];
  if (qo_diff_shapes_agree(x->shape, y->shape)) return true;
  // A pass may well change the layout of an op and keep its location.
  if (m->options->other_dir) m->layer->status = QO_LAYER_SKIPPED;
  return qo_fail(m->error, "record %" PRId64 " has the shape %s in '%s', but %s in '%s'", s->index,
                 qo_dims_format(x->shape).text, m->layer->paths[QO_EXPECTED],
                 qo_dims_format(y->shape).text, m->layer->paths[QO_ACTUAL]);
}

static bool convert_pair(qo_measurement *m, sample *s) {
  for (int side = 0; side < QO_SIDES; ++side) {
    qo_tensor *floats = qo_compute(m->ws, qo_convert(m->ws, s->tensors[side], QO_F32));
    if (!floats)
      return qo_fail(m->error, "'%s': %s", m->layer->paths[side], qo_workspace_error(m->ws));
    s->values[side] = qo_tensor_data(floats);
    s->count = floats->count;
  }
  return true;
}

//===--- The first reading --------------------------------------------------------------------===//

static void merge_channels(qo_diff_layer *layer) {
  while (layer->channel_count > 1)
    qo_metrics_merge(layer->channels, &layer->channels[--layer->channel_count]);
}

static bool sum_errors(qo_measurement *m, const sample *s) {
  qo_diff_layer *layer = m->layer;
  qo_dims shape = s->tensors[QO_EXPECTED]->shape;
  int64_t axis = shape.count - 1;
  if (m->options->has_channel_axis) axis = QO_MIN(axis, m->options->channel_axis);
  bool has_channels = axis >= 0 && shape.at[axis] > 0 && shape.at[axis] <= MAX_CHANNELS;
  int64_t channels = has_channels ? shape.at[axis] : 1, inner = 1;
  if (layer->samples++ == 0) {
    layer->shape = shape;
    layer->channel_count = channels;
    layer->channels = QO_NEW(&layer->arena, qo_metrics, channels);
  }
  layer->shape_varies |= !qo_dims_equal(shape, layer->shape);
  if (!s->count) return true;
  if (channels != layer->channel_count) merge_channels(layer);
  if (layer->channel_count > 1)
    inner = qo_dims_product(qo_dims_slice(shape, axis + 1, shape.count));
  qo_metrics_add_channels(layer->channels, s->values[QO_EXPECTED], s->values[QO_ACTUAL],
                          s->count / layer->channel_count / inner, layer->channel_count, inner);
  qo_detail_add(m->detail, s->values[QO_EXPECTED], s->values[QO_ACTUAL], s->count);
  qo_level_set_add(&m->levels, s->values[QO_ACTUAL], s->count);
  return true;
}

//===--- The second reading -------------------------------------------------------------------===//

// Expected values outside of this would have been rounded to a level that the actual ones lack.
static qo_range unclipped_range(const qo_diff_layer *layer) {
  qo_range actual = layer->total.actual;
  double margin = fmax(layer->step / 2, (actual.max - actual.min) / 512);
  return (qo_range){actual.min - margin, actual.max + margin};
}

static bool may_be_clipped(const qo_diff_layer *layer) {
  qo_range limits = unclipped_range(layer), expected = layer->total.expected;
  return limits.min < limits.max && (expected.min < limits.min || expected.max > limits.max);
}

static void count_clipped(qo_diff_layer *layer, const sample *s) {
  qo_range limits = unclipped_range(layer), actual = layer->total.actual;
  for (int64_t i = 0; i < s->count; ++i) {
    double x = s->values[QO_EXPECTED][i], y = s->values[QO_ACTUAL][i];
    if (x >= limits.min && x <= limits.max) continue;
    if (!isfinite(x) || y != (x < limits.min ? actual.min : actual.max)) continue;
    layer->clipped++;
    layer->clipped_noise += (x - y) * (x - y);
  }
}

// Bins hold equally many levels, or the quantized histogram would look like a comb.
static void lay_out_histograms(qo_diff_layer *layer) {
  qo_range x = layer->total.expected, y = layer->total.actual;
  double start = fmin(x.min, y.min), width = (fmax(x.max, y.max) - start) / (QO_DIFF_BINS - 1);
  if (width == 0) width = fmax(fabs(start), 1) / QO_DIFF_BINS;
  if (layer->step > 0 && layer->step < 2 * width) {
    width = ceil(width / layer->step) * layer->step;
    double edge = y.min - layer->step / 2;
    start = edge - ceil((edge - start) / width) * width;
  }
  layer->histogram_range = (qo_range){start, start + width * QO_DIFF_BINS};
  for (int side = 0; side < QO_SIDES; ++side)
    layer->histograms[side] = QO_NEW(&layer->arena, int64_t, QO_DIFF_BINS);
}

static void fill_histogram(qo_range range, const float *values, int64_t count, int64_t *bins) {
  double bins_per_unit = QO_DIFF_BINS / (range.max - range.min);
  for (int64_t i = 0; i < count; ++i) {
    double position = (values[i] - range.min) * bins_per_unit;
    if (position >= 0 && position < QO_DIFF_BINS) bins[(int)position]++;
  }
}

// Named after the layer's folder, which can be no more than one component of a path.
static qo_output *open_export(qo_measurement *m, int side, const char *suffix) {
  enum { MAX_NAME = 200 };
  static const char *const kinds[] = {"unquantized", "quantized"}, *const runs[] = {"a", "b"};
  qo_diff_layer *layer = m->layer;
  const char *name = layer->name;
  if (strlen(name) > MAX_NAME)
    name = qo_arena_printf(&layer->arena, "%.*s~%" PRId64, MAX_NAME, name, layer->position);
  const char *const *names_of_sides = m->options->other_dir ? runs : kinds;
  name = qo_arena_printf(&layer->arena, "%s.%s%s.npy", name, names_of_sides[side], suffix);
  return qo_output_open_in(m->files, m->options->export_dir, name, "an exported dump", m->error);
}

// Samples of different shapes get a file each.
static bool export_sample(qo_measurement *m, const sample *s, int side) {
  qo_npy_writer *writer = &m->exports[side];
  if (m->layer->shape_varies) {
    const char *suffix = qo_arena_printf(&m->layer->arena, ".%" PRId64, s->index);
    *writer =
        (qo_npy_writer){.output = open_export(m, side, suffix), .sample_count = QO_NPY_UNSTACKED};
  } else if (s->index == 0) {
    *writer =
        (qo_npy_writer){.output = open_export(m, side, ""), .sample_count = m->layer->samples};
  }
  bool is_last = m->layer->shape_varies || s->index == m->layer->samples - 1;
  bool ok = writer->output && qo_npy_append(m->ws, writer, s->tensors[side], m->error) &&
            (!is_last || qo_npy_finish(writer, m->error));
  m->layer->failed_to_export = !ok;
  return ok;
}

static bool look_closer(qo_measurement *m, const sample *s) {
  qo_diff_layer *layer = m->layer;
  if (may_be_clipped(layer)) count_clipped(layer, s);
  for (int side = 0; side < QO_SIDES; ++side) {
    if (layer->histograms[side])
      fill_histogram(layer->histogram_range, s->values[side], s->count, layer->histograms[side]);
    if (m->options->export_dir && !export_sample(m, s, side)) return false;
  }
  return true;
}

//===--- The readings -------------------------------------------------------------------------===//

void qo_diff_leave_out(qo_diff_layer *layer, qo_layer_status status, const char *problem) {
  if (layer->problem) return;
  layer->status = status;
  layer->problem = qo_arena_printf(&layer->arena, "%s", problem);
}

qo_measurement *qo_measurement_begin(qo_arena *arena, qo_workspace *ws,
                                     const qo_diff_report *report, qo_diff_layer *layer) {
  qo_measurement *m = QO_NEW(arena, qo_measurement, 1);
  m->options = report->options;
  m->files = report->files;
  m->layer = layer;
  m->ws = ws;
  m->detail = qo_detail_begin(arena);
  return m;
}

bool qo_measurement_add(qo_measurement *m, qo_tensor *const tensors[QO_SIDES]) {
  if (m->layer->problem) return false;
  qo_error error;
  m->error = &error;
  sample s = {.index = m->next_index++, .tensors = {tensors[QO_EXPECTED], tensors[QO_ACTUAL]}};
  bool ok = check_shapes(m, &s) && convert_pair(m, &s) &&
            (m->has_sums ? look_closer(m, &s) : sum_errors(m, &s));
  m->error = NULL;
  qo_layer_status status = m->layer->status;
  if (!ok)
    qo_diff_leave_out(m->layer, status == QO_LAYER_COMPARED ? QO_LAYER_FAULTY : status,
                      error.message);
  return ok;
}

bool qo_measurement_end_reading(qo_measurement *m) {
  qo_diff_layer *layer = m->layer;
  if (layer->problem || m->has_sums) return false;
  if (!layer->samples) {
    qo_diff_leave_out(layer, QO_LAYER_SKIPPED,
                      qo_arena_printf(&layer->arena, "'%s' and '%s' are empty: the layer never ran",
                                      layer->paths[QO_EXPECTED], layer->paths[QO_ACTUAL]));
    return false;
  }
  m->has_sums = true;
  m->next_index = 0;
  for (int64_t c = 0; c < layer->channel_count; ++c)
    qo_metrics_merge(&layer->total, &layer->channels[c]);
  layer->levels = m->levels.count <= QO_MAX_LEVELS ? m->levels.count : 0;
  layer->detail = qo_detail_of(m->detail);
  layer->step = qo_level_set_step(&m->levels);
  if (m->options->html_path) lay_out_histograms(layer);
  return m->options->html_path || m->options->export_dir || may_be_clipped(layer);
}
