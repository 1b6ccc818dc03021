#include "passes/quantize/summary.h"

#include "lib/support/printable.h"
#include "passes/quantize/quantizer.h"
#include "passes/quantize/weighted_op.h"
#include "passes/spelling/arithmetic.h"
#include "passes/spelling/method.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAMED_LAYERS = 6 };

//===--- Multiply-adds ------------------------------------------------------------------------===//

static double size_of(MlirType type, int64_t axis) {
  return qo_dim(type, axis) == QO_DYNAMIC ? 1 : (double)qo_dim(type, axis);
}

// Over the axes that have no place in `places`, which may be empty.
static double size_without(MlirType type, qo_dims places) {
  double size = 1;
  for (int64_t axis = 0; axis < qo_rank(type); ++axis)
    if (axis >= places.count || places.at[axis] == QO_NO_AXIS) size *= size_of(type, axis);
  return size;
}

double qo_multiply_adds(MlirOperation op) {
  qo_description is = qo_describe(op);
  if (is.role != QO_ROLE_WEIGHTED || QO_MAX(is.input, is.weights) >= qo_operand_count(op)) return 0;
  MlirType input = qo_operand_type(op, is.input), weights = qo_operand_type(op, is.weights);
  MlirType result = qo_result_type(op, 0);
  double results = size_without(result, QO_NO_DIMS), all = size_without(weights, QO_NO_DIMS);
  qo_weighted_op product;
  if (!qo_weighted_op_of(op, &product)) return results * all / fmax(size_of(result, -1), 1);
  if (!qo_has_rank(result)) return all;
  double by_result = results * size_without(weights, product.axes.in_result);
  if (!qo_has_window(&product) || !qo_has_static_shape(input)) return by_result;
  // The window of a transposed convolution lies mostly on the gaps between its inputs.
  return fmin(by_result,
              size_without(input, QO_NO_DIMS) * size_without(weights, product.axes.in_input));
}

//===--- Finding the layers -------------------------------------------------------------------===//

// The layer that `op` calls, or is by itself.
static qo_layer layer_at(qo_builder *b, MlirOperation op) {
  if (qo_is_layer_site(op)) return qo_layer_of(b, op);
  MlirOperation callee = qo_layer_function_name(op) ? (MlirOperation){0} : qo_callee(b, op);
  if (!QO_IS_NULL(callee) && qo_is_layer_body(callee)) return qo_layer_in(callee);
  qo_description is = qo_describe(op);
  if (!qo_role_has_weights(is.role)) return (qo_layer){0};
  return (qo_layer){.main = op, .op = qo_name(op), .role = is.role, .weights = is.weights};
}

// Perhaps quantized, or converted on its way.
static bool is_stored(MlirValue table) {
  MlirOperation op = qo_def(table);
  while (qo_operand_count(op) == 1 && qo_result_count(op) == 1) op = qo_def(qo_operand(op, 0));
  return qo_is_constant_op(op);
}

// A sum counts only where it was asked for, a lookup only in a constant, and nothing on integers.
static bool counts(qo_builder *b, MlirOperation op, const qo_layer *layer) {
  if (!layer->op || qo_result_count(op) == 0) return false;
  if (qo_is_call_of_kind(op, QO_IN_PLACE)) return true;
  bool is_bare = QO_SAME(op, layer->main);
  if (is_bare && layer->role == QO_ROLE_LOOKUP && !is_stored(qo_operand(op, layer->weights)))
    return false;
  if (qo_has_quantized_operand(op)) return true;
  if (!qo_is_float(qo_result_type(op, 0))) return false;
  if (!qo_float_reason(b, op) && qo_is_float_twin(op)) return false;
  return layer->role != QO_ROLE_ADD ||
         qo_layer_method(b, op)->method_case == QO__METHOD__METHOD_STATIC_RANGE_PTQ;
}

static const char *float_reason(qo_builder *b, const qo_summary *summary, MlirOperation op,
                                const qo_layer *layer) {
  const char *noted = qo_float_reason(b, QO_IS_NULL(layer->function) ? op : layer->function);
  if (noted) return noted;
  if (QO_SAME(op, layer->main))
    return qo_has_composite_name(op) ? "it is not lifted" : "this op has no quantized form";
  if (!qo_is_quantizable(op)) return "it is not marked as quantizable";
  return qo_is_call_of_kind(op, summary->calls) ? "its method does not quantize it"
                                                : "it was lifted for another op set";
}

// A lifted call still has its float function, which the pass is yet to replace.
static bool multiplies_integers(const qo_summary *summary, MlirOperation op,
                                const qo_layer *layer) {
  if (!qo_has_spelling(layer->main)) return false;
  if (qo_is_layer_site(op))
    return summary->has_dynamic_ranges || qo_is_quantized(qo_operand_type(op, layer->input));
  return qo_is_quantized(qo_operand_type(layer->main, qo_describe(layer->main).input));
}

// Weights that are dequantized ahead of a layer in place.
static bool has_stored_weights(MlirOperation op, const qo_layer *layer) {
  MlirValue weights = qo_operand(op, layer->weights);
  return qo_is_call_of_kind(op, QO_IN_PLACE) && is_stored(weights) &&
         qo_has_quantized_operand(qo_def(weights));
}

static const char *interned(qo_builder *b, const char *text) {
  return qo_intern(b->context, qo_ref(text));
}

void qo_summary_add_layers(qo_builder *b, qo_summary *summary, MlirOperation func) {
  qo_ops ops = qo_collect(b->arena, func, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.at[i];
    qo_layer layer = layer_at(b, op);
    if (!counts(b, op, &layer)) continue;
    qo_summary_layer entry = {.name = interned(b, qo_layer_name(op))};
    entry.title = interned(b, qo_op_title(layer.op, &entry.rank));
    double work = qo_multiply_adds(layer.main);
    summary->multiply_adds += work;
    if (!qo_has_quantized_operand(op) && !has_stored_weights(op, &layer))
      entry.float_reason = float_reason(b, summary, op, &layer);
    else if (work > 0 && multiplies_integers(summary, op, &layer))
      summary->integer_multiply_adds += work;
    // The TF pass, which comes last, also reports on what StableHLO's has quantized.
    if (summary->calls == QO_TF_CALL && !qo_is_lifted_call(op) &&
        qo_is_quantized(qo_result_type(op, 0)))
      summary->quantized_outputs++;
    QO_PUSH(b->arena, &summary->layers, entry);
  }
}

//===--- The text -----------------------------------------------------------------------------===//

// Layers that share a name get their numbers among those, in the order of the text.
static const char **distinct_names(qo_arena *arena, const qo_summary *summary) {
  typedef struct {
    int64_t total, seen;
  } namesakes;
  qo_map by_name = {0};
  const char **names = QO_NEW(arena, const char *, summary->layers.count);
  for (int64_t i = 0; i < summary->layers.count; ++i) {
    namesakes *same = QO_MAP_SLOT(arena, &by_name, summary->layers.at[i].name, namesakes);
    same->total++;
  }
  for (int64_t i = 0; i < summary->layers.count; ++i) {
    namesakes *same = qo_map_get(&by_name, summary->layers.at[i].name);
    names[i] = qo_printable(arena, summary->layers.at[i].name);
    if (same->total > 1) names[i] = qo_arena_printf(arena, "%s #%" PRId64, names[i], ++same->seen);
  }
  return names;
}

typedef struct {
  const char *ending;
  QO_LIST(const char *) names;
} like_layers;

static void print_like_layers(qo_arena *arena, const like_layers *like, qo_string *text) {
  int64_t count = like->names.count, named = QO_MIN(count, MAX_NAMED_LAYERS);
  qo_string_printf(arena, text, "%s%s", count > 1 ? "each of " : "", like->names.at[0]);
  for (int64_t i = 1; i < named; ++i)
    qo_string_printf(arena, text, "%s%s", i == count - 1 ? " and " : ", ", like->names.at[i]);
  if (named < count) qo_string_printf(arena, text, " and %" PRId64 " more", count - named);
  qo_string_printf(arena, text, " %s\n", like->ending);
}

// One line for each op and reason.
static void print_float_layers(qo_builder *b, const qo_summary *summary, qo_string *text) {
  qo_arena *arena = b->arena;
  const char **names = distinct_names(arena, summary);
  qo_map by_ending = {0};
  QO_LIST(like_layers *) lines = {0};
  for (int64_t i = 0; i < summary->layers.count; ++i) {
    qo_summary_layer layer = summary->layers.at[i];
    if (!layer.float_reason) continue;
    const char *ending = interned(b, qo_arena_printf(arena, "(%s) stays in float: %s", layer.title,
                                                     qo_printable(arena, layer.float_reason)));
    like_layers *like = QO_MAP_SLOT(arena, &by_ending, ending, like_layers);
    if (!like->ending) QO_PUSH(arena, &lines, like);
    like->ending = ending;
    QO_PUSH(arena, &like->names, names[i]);
  }
  if (lines.count) qo_string_printf(arena, text, "\n");
  for (int64_t i = 0; i < lines.count; ++i) print_like_layers(arena, lines.at[i], text);
}

typedef struct {
  const char *title;
  int64_t rank, quantized, total;
} row;

static int compare_rows(const void *a, const void *b) {
  const row *x = *(row *const *)a, *y = *(row *const *)b;
  return x->rank != y->rank ? QO_COMPARE(x->rank, y->rank) : strcmp(x->title, y->title);
}

// Returns the number of quantized layers.
static int64_t print_table(qo_arena *arena, const qo_summary *summary, qo_string *text) {
  int width = (int)strlen("Name");
  int64_t quantized = 0;
  qo_map by_title = {0};
  QO_LIST(row *) rows = {0};
  for (int64_t i = 0; i < summary->layers.count; ++i) {
    qo_summary_layer layer = summary->layers.at[i];
    row *r = QO_MAP_SLOT(arena, &by_title, layer.title, row);
    if (r->total++ == 0) QO_PUSH(arena, &rows, r);
    r->title = layer.title;
    r->rank = layer.rank;
    if (!layer.float_reason) r->quantized++;
    width = QO_MAX(width, (int)strlen(layer.title));
  }
  if (rows.count) qsort(rows.at, (size_t)rows.count, sizeof(row *), compare_rows);
  qo_string_printf(arena, text,
                   "Number of quantized layers in the model\n"
                   "--------------------------------\n"
                   "%-*s  Count/Total\n"
                   "================================\n",
                   width, "Name");
  for (int64_t i = 0; i < rows.count; ++i) {
    const row *r = rows.at[i];
    qo_string_printf(arena, text, "%-*s  %" PRId64 "/%" PRId64 "\n", width, r->title, r->quantized,
                     r->total);
    quantized += r->quantized;
  }
  return quantized;
}

static const char *summary_text(qo_builder *b, const qo_summary *summary) {
  qo_string text = {0};
  qo_string_printf(b->arena, &text, "-------- Quantization Summary --------\n");
  int64_t quantized = print_table(b->arena, summary, &text);
  qo_string_printf(b->arena, &text,
                   "\nNumber of quantized layers with quantized outputs: %" PRId64 "/%" PRId64 "\n"
                   "Number of quantize layers added: %" PRId64 "\n"
                   "Number of dequantize layers added: %" PRId64 "\n",
                   summary->quantized_outputs, quantized, summary->quantize_ops,
                   summary->dequantize_ops);
  // Rounded down, so that 100% means all.
  if (summary->multiply_adds > 0)
    qo_string_printf(b->arena, &text, "Multiply-adds in integers: %.1f%% of %.0f\n",
                     floor(summary->integer_multiply_adds / summary->multiply_adds * 1000) / 10,
                     summary->multiply_adds);
  print_float_layers(b, summary, &text);
  return text.text;
}

void qo_summary_print(qo_builder *b, const qo_summary *summary) {
  qo_held_summary *held = QO_CALLER_STATE(b, qo_held_summary);
  if (held)
    qo_string_printf(held->arena, &held->text, "%s", summary_text(b, summary));
  else
    qo_print_report(b->context, summary_text(b, summary));
}
