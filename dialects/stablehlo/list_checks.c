// The checks of checks.h that are about lists of integers and windows.
#include "dialects/stablehlo/checks.h"

//===--- Lists of integers --------------------------------------------------------------------===//

bool qo_hlo_check_count(const char *name, qo_dims values, int64_t count, int rule,
                        qo_error *error) {
  return values.count == count ||
         qo_hlo_violates(error, rule, "%s %s must have %" PRId64 " %s", name, QO_HLO_TEXT(values),
                         count, count == 1 ? "entry" : "entries");
}

bool qo_hlo_check_at_least(const char *name, qo_dims values, int64_t least, int rule,
                           qo_error *error) {
  for (int64_t i = 0; i < values.count; ++i)
    if (values.at[i] < least)
      return qo_hlo_violates(error, rule, "%s %s must be at least %" PRId64, name,
                             QO_HLO_TEXT(values), least);
  return true;
}

bool qo_hlo_check_axes(const char *name, qo_dims axes, int64_t rank, int rule, qo_error *error) {
  for (int64_t i = 0; i < axes.count; ++i)
    if (axes.at[i] < 0 || axes.at[i] >= rank)
      return qo_hlo_violates(error, rule, "%s names the axis %" PRId64 ", but the rank is %" PRId64,
                             name, axes.at[i], rank);
  return true;
}

bool qo_hlo_check_unique(const char *name, qo_dims axes, int rule, qo_error *error) {
  for (int64_t i = 0; i < axes.count; ++i)
    if (qo_dims_find(axes, axes.at[i]) != i)
      return qo_hlo_violates(error, rule, "the axis %" PRId64 " is repeated in %s", axes.at[i],
                             name);
  return true;
}

bool qo_hlo_check_axis_attr(MlirOperation op, const char *name, int rule, qo_error *error) {
  return qo_hlo_check_axes(name, QO_DIMS(qo_attr_int(op, name)), qo_rank(qo_operand_type(op, 0)),
                           rule, error);
}

//===--- Windows ------------------------------------------------------------------------------===//

bool qo_hlo_check_window_list(MlirOperation op, const char *name, int64_t count, int rule,
                              qo_error *error) {
  qo_dims values = qo_attr_dims(op, name);
  return !values.count || (qo_hlo_check_count(name, values, count, rule, error) &&
                           qo_hlo_check_at_least(name, values, 1, rule + 1, error));
}

bool qo_hlo_check_padding(MlirOperation op, int64_t count, int rule, qo_error *error) {
  if (!qo_has_attr(op, "padding")) return true;
  qo_dims shape = qo_shape(mlirAttributeGetType(qo_attr(op, "padding")));
  return qo_dims_equal(shape, QO_DIMS(count, 2)) || qo_dims_equal(shape, QO_DIMS(0, 2)) ||
         qo_hlo_violates(error, rule, "padding must have the shape [%" PRId64 ", 2], not %s", count,
                         QO_HLO_TEXT(shape));
}

bool qo_hlo_padded_size(int64_t size, int64_t gap, int64_t low, int64_t high, int64_t *out_size,
                        qo_error *error) {
  *out_size = size;
  if (size == QO_DYNAMIC) return true;
  int64_t gaps;
  if (__builtin_mul_overflow(QO_MAX(size - 1, 0), gap, &gaps) ||
      __builtin_add_overflow(*out_size, gaps, out_size) ||
      __builtin_add_overflow(*out_size, low, out_size) ||
      __builtin_add_overflow(*out_size, high, out_size) || *out_size == QO_DYNAMIC)
    return qo_fail(error, "padding or dilating an axis of size %" PRId64 " overflows", size);
  return true;
}

bool qo_hlo_count_windows(const qo_window *window, qo_dims shape, qo_dims *out_counts,
                          qo_error *error) {
  *out_counts = shape;
  for (int64_t i = 0; i < shape.count; ++i) {
    int64_t room, span;
    if (!qo_hlo_padded_size(shape.at[i], window->input_dilations.at[i] - 1, window->low.at[i],
                            window->high.at[i], &room, error) ||
        !qo_hlo_padded_size(window->sizes.at[i], window->window_dilations.at[i] - 1, 0, 0, &span,
                            error))
      return false;
    if (room == QO_DYNAMIC || span == QO_DYNAMIC)
      out_counts->at[i] = QO_DYNAMIC;
    else
      out_counts->at[i] = room <= 0 || span > room ? 0 : (room - span) / window->strides.at[i] + 1;
  }
  return true;
}
