// The checks go by an attribute's name, so a new op is held to them without asking.
#include "dialects/tf/attributes.h"

#include "dialects/tf/layout.h"
#include "quant-opt/op.h"

static bool check_choice(MlirOperation op, const char *name, const char *const *choices,
                         qo_error *error) {
  const char *value = qo_attr_string(op, name);
  return !value || qo_str_index(value, choices) >= 0 ||
         qo_fail(error, "the %s '%s' is not supported", name, value);
}

static bool check_format(MlirOperation op, const char *name, qo_error *error) {
  return check_choice(op, name, QO_NAMES("NHWC", "NCHW", "NDHWC", "NCDHW"), error);
}

static bool check_padding(MlirOperation op, const char *name, qo_error *error) {
  return check_choice(op, name, QO_NAMES("SAME", "VALID", "EXPLICIT"), error);
}

static bool check_index_policy(MlirOperation op, const char *name, qo_error *error) {
  return check_choice(op, name, QO_NAMES("", "DEFAULT", "ERROR", "IGNORE"), error);
}

// A list of the wrong length is for the op's own hooks to report.
static bool check_steps(MlirOperation op, const char *name, qo_error *error) {
  qo_dims steps = qo_attr_dims(op, name);
  if (steps.count < 3 || (steps.at[0] == 1 && steps.at[qo_tf_channel_axis(op, steps.count)] == 1))
    return true;
  return qo_fail(error, "%s must be 1 along the batch and the channels, but is %s", name,
                 qo_dims_format(steps).text);
}

static bool check_is_explicit(MlirOperation op, const char *name, qo_error *error) {
  return qo_attr_is(op, "padding", "EXPLICIT") || qo_dims_all_equal(qo_attr_dims(op, name), 0) ||
         qo_fail(error, "%s is given, but the padding is not EXPLICIT", name);
}

// A pool's window must also reach beyond the padding.
static bool check_edges(MlirOperation op, const char *name, qo_error *error) {
  qo_dims pairs = qo_attr_dims(op, name), window = qo_attr_dims(op, "ksize");
  int64_t channels = qo_tf_channel_axis(op, pairs.count / 2);
  for (int64_t i = 0, axis = 0; i < pairs.count; axis = ++i / 2) {
    if (pairs.at[i] != 0 && (axis == 0 || axis == channels))
      return qo_fail(error, "%s must be 0 along the batch and the channels, but is %s", name,
                     qo_dims_format(pairs).text);
    if (axis < window.count && pairs.at[i] >= window.at[axis])
      return qo_fail(error, "%s must be less than ksize, but is %s", name,
                     qo_dims_format(pairs).text);
  }
  return check_is_explicit(op, name, error);
}

static bool check_centers(MlirOperation op, const char *name, qo_error *error) {
  return !qo_attr_bool(op, name) || !qo_attr_bool(op, "align_corners") ||
         qo_fail(error, "%s and align_corners exclude each other", name);
}

static const struct {
  const char *name;
  bool (*check)(MlirOperation op, const char *name, qo_error *error);
} checks[] = {
    {"bad_indices_policy", check_index_policy},
    {"data_format", check_format},
    {"dilations", check_steps},
    {"explicit_padding", check_is_explicit},
    {"explicit_paddings", check_edges},
    {"half_pixel_centers", check_centers},
    {"padding", check_padding},
    {"rates", check_steps},
    {"strides", check_steps},
};

bool qo_tf_check_attributes(MlirOperation op, qo_error *error) {
  const qo_op_def *row = qo_row(op);
  for (const qo_inherent_def *attr = row ? row->attrs : NULL; attr && attr->name; ++attr)
    for (int64_t i = 0; i < QO_COUNT(checks); ++i)
      if (qo_str_eq(attr->name, checks[i].name) && !checks[i].check(op, attr->name, error))
        return false;
  return true;
}
