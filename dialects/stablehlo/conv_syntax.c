// How a convolution's dimension numbers and window are written.
#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/syntax.h"

#include <inttypes.h>

//===--- Dimension numbers --------------------------------------------------------------------===//

// The axes of one tensor: two that have a letter, and the spatial ones.
typedef struct {
  const char *letters[2];
  int64_t *lettered[2];
  qo_dims *spatial;
} layout;

static layout layout_at(qo_hlo_conv_dims *dims, int64_t tensor) {
  const layout layouts[] = {
      {{"b", "f"}, {&dims->input_batch, &dims->input_feature}, &dims->input_spatial},
      {{"i", "o"},
       {&dims->kernel_input_feature, &dims->kernel_output_feature},
       &dims->kernel_spatial},
      {{"b", "f"}, {&dims->output_batch, &dims->output_feature}, &dims->output_spatial}};
  return layouts[tensor];
}

static const char *const layout_separators[] = {"x", "->", NULL};

static bool parse_axis_role(qo_parser *p, layout roles, int64_t axis) {
  int64_t *slot = NULL, number;
  bool is_spatial;
  if (qo_accept(p, "?")) return true;
  if (!qo_parse_optional_int(p, &number, &is_spatial)) return false;
  if (is_spatial && (number < 0 || number >= QO_MAX_RANK))
    return qo_parse_error(p, "%" PRId64 " is not the number of a spatial axis", number);
  if (is_spatial) {
    while (roles.spatial->count <= number) qo_dims_push(roles.spatial, -1);
    slot = &roles.spatial->at[number];
  }
  for (int64_t i = 0; i < 2 && !slot; ++i)
    if (qo_accept(p, roles.letters[i])) slot = roles.lettered[i];
  if (!slot)
    return qo_parse_error(p, "expected %s, %s or the number of a spatial axis", roles.letters[0],
                          roles.letters[1]);
  if (*slot >= 0)
    return qo_parse_error(p, "axes %" PRId64 " and %" PRId64 " have the same role", *slot, axis);
  *slot = axis;
  return true;
}

static bool parse_layout(qo_parser *p, layout roles) {
  *roles.lettered[0] = *roles.lettered[1] = -1;
  if (!qo_parse(p, "[")) return false;
  int64_t axis = 0;
  do {
    if (!parse_axis_role(p, roles, axis++)) return false;
  } while (qo_accept(p, ","));
  for (int64_t i = 0; i < 2; ++i)
    if (*roles.lettered[i] < 0) return qo_parse_error(p, "no axis is marked %s", roles.letters[i]);
  int64_t missing = qo_dims_find(*roles.spatial, -1);
  if (missing >= 0) return qo_parse_error(p, "no axis is marked %" PRId64, missing);
  return qo_parse(p, "]");
}

MlirAttribute qo_hlo_parse_conv_layouts(qo_parser *p) {
  qo_hlo_conv_dims dims = {0};
  for (int64_t tensor = 0; tensor < 3; ++tensor) {
    const char *separator = layout_separators[tensor];
    if (!parse_layout(p, layout_at(&dims, tensor)) || (separator && !qo_parse(p, separator)))
      return (MlirAttribute){0};
  }
  return qo_hlo_conv_attr(qo_parser_context(p), &dims);
}

static qo_dims axes_of(layout roles) {
  return qo_dims_concat(QO_DIMS(*roles.lettered[0], *roles.lettered[1]), *roles.spatial);
}

static void print_layout(qo_printer *p, layout roles) {
  qo_dims axes = axes_of(roles);
  for (int64_t axis = 0, left = axes.count; left; ++axis) {
    int64_t role = qo_dims_find(axes, axis);
    qo_print(p, axis ? ", " : "[");
    if (role >= 2)
      qo_print(p, "%" PRId64, role - 2);
    else
      qo_print(p, "%s", role < 0 ? "?" : roles.letters[role]);
    left -= role >= 0;
  }
  qo_print(p, "]");
}

static bool has_layouts(MlirAttribute attr) {
  qo_hlo_conv_dims dims = qo_hlo_as_conv(attr);
  for (int64_t tensor = 0; tensor < 3; ++tensor)
    if (!qo_dims_are_axes(axes_of(layout_at(&dims, tensor)), QO_MAX_RANK)) return false;
  return true;
}

void qo_hlo_print_conv_layouts(qo_printer *p, MlirAttribute attr) {
  qo_hlo_conv_dims dims = qo_hlo_as_conv(attr);
  for (int64_t tensor = 0; tensor < 3; ++tensor) {
    print_layout(p, layout_at(&dims, tensor));
    if (layout_separators[tensor]) qo_print(p, "%s", layout_separators[tensor]);
  }
}

static MlirAttribute parse_conv(qo_parser *p, const qo_attr_def *def, MlirType type QO_UNUSED) {
  if (!qo_parse(p, "<")) return (MlirAttribute){0};
  if (qo_accept(p, "raw")) return qo_hlo_parse_fields(p, def);
  MlirAttribute attr = qo_hlo_parse_conv_layouts(p);
  return !QO_IS_NULL(attr) && qo_parse(p, ">") ? attr : (MlirAttribute){0};
}

static void print_conv(qo_printer *p, MlirAttribute attr) {
  bool is_raw = !has_layouts(attr);
  qo_print(p, is_raw ? "<raw " : "<");
  (is_raw ? qo_hlo_print_fields : qo_hlo_print_conv_layouts)(p, attr);
  qo_print(p, ">");
}

static const qo_hlo_record raw_conv = {
    .fields = QO_HLO_FIELDS({"input_batch_dimension", QO_HLO_INT_FIELD},
                            {"input_feature_dimension", QO_HLO_INT_FIELD},
                            {"input_spatial_dimensions", QO_HLO_LIST_FIELD},
                            {"kernel_input_feature_dimension", QO_HLO_INT_FIELD},
                            {"kernel_output_feature_dimension", QO_HLO_INT_FIELD},
                            {"kernel_spatial_dimensions", QO_HLO_LIST_FIELD},
                            {"output_batch_dimension", QO_HLO_INT_FIELD},
                            {"output_feature_dimension", QO_HLO_INT_FIELD},
                            {"output_spatial_dimensions", QO_HLO_LIST_FIELD}),
    .omits_zeros = true};

const qo_attr_def qo_hlo_conv_row = {"stablehlo", "conv", parse_conv, print_conv,
                                     .details = &raw_conv};

//===--- Windows ------------------------------------------------------------------------------===//

static bool parse_padding(qo_parser *p, MlirAttribute *out_attr) {
  qo_dims low = QO_NO_DIMS, high = QO_NO_DIMS, pair;
  if (!qo_parse(p, "[")) return false;
  while (!qo_accept(p, "]")) {
    if ((low.count && !qo_parse(p, ",")) || !qo_hlo_parse_list(p, &pair)) return false;
    if (pair.count != 2)
      return qo_parse_error(p, "padding is a pair [low, high], not %s", qo_dims_format(pair).text);
    qo_dims_push(&low, pair.at[0]);
    qo_dims_push(&high, pair.at[1]);
  }
  *out_attr = qo_hlo_padding_attr(qo_parser_context(p), low, high);
  return true;
}

static void print_padding(qo_printer *p, MlirAttribute attr) {
  qo_print(p, "[");
  for (int64_t i = 0; i < qo_list_size(attr); i += 2) {
    if (i) qo_print(p, ", ");
    qo_hlo_print_list(p, QO_DIMS(qo_int_at(attr, i), qo_int_at(attr, i + 1)));
  }
  qo_print(p, "]");
}

static bool parse_flags(qo_parser *p, MlirAttribute *out_attr) {
  qo_dims flags = QO_NO_DIMS;
  if (!qo_parse(p, "[")) return false;
  while (!qo_accept(p, "]")) {
    if (flags.count && !qo_parse(p, ",")) return false;
    int64_t flag = qo_accept(p, "true");
    if (!flag && !qo_accept(p, "false") && !qo_parse_int(p, &flag)) return false;
    qo_dims_push(&flags, flag);
  }
  *out_attr = qo_hlo_bools_attr(qo_parser_context(p), flags);
  return true;
}

static void print_flags(qo_printer *p, MlirAttribute attr) {
  if (mlirAttributeIsADenseElements(attr)) { // As MHLO has them.
    qo_hlo_print_dims_attr(p, attr);
    return;
  }
  qo_print(p, "[");
  for (int64_t i = 0; i < qo_list_size(attr); ++i)
    qo_print(p, "%s%s", i ? ", " : "", qo_int_at(attr, i) ? "true" : "false");
  qo_print(p, "]");
}

static const struct {
  const char *keyword, *attr;
  bool (*parse)(qo_parser *p, MlirAttribute *out_attr);
  void (*print)(qo_printer *p, MlirAttribute attr);
} window_parts[] = {
    {"stride", "window_strides", qo_hlo_parse_dims_attr, qo_hlo_print_dims_attr},
    {"pad", "padding", parse_padding, print_padding},
    {"lhs_dilate", "lhs_dilation", qo_hlo_parse_dims_attr, qo_hlo_print_dims_attr},
    {"rhs_dilate", "rhs_dilation", qo_hlo_parse_dims_attr, qo_hlo_print_dims_attr},
    {"reverse", "window_reversal", parse_flags, print_flags},
};

static bool parse_window_part(qo_parser *p) {
  for (int64_t i = 0; i < QO_COUNT(window_parts); ++i) {
    if (!qo_accept(p, window_parts[i].keyword)) continue;
    if (!QO_IS_NULL(qo_parser_attr(p, window_parts[i].attr)))
      return qo_parse_error(p, "%s is given twice", window_parts[i].keyword);
    MlirAttribute value;
    if (!qo_parse(p, "=") || !window_parts[i].parse(p, &value)) return false;
    qo_parser_set_attr(p, window_parts[i].attr, value);
    return true;
  }
  return qo_parse_error(p, "expected stride, pad, lhs_dilate, rhs_dilate or reverse");
}

bool qo_hlo_parse_window(qo_parser *p) {
  if (!qo_parse(p, "{")) return false;
  while (!qo_accept(p, "}")) {
    if (!parse_window_part(p)) return false;
    if (!qo_accept(p, ",")) return qo_parse(p, "}");
  }
  return true;
}

void qo_hlo_print_window(qo_printer *p, MlirOperation op) {
  const char *separator = "";
  qo_print(p, "{");
  for (int64_t i = 0; i < QO_COUNT(window_parts); ++i) {
    if (!qo_has_attr(op, window_parts[i].attr)) continue;
    qo_print(p, "%s%s = ", separator, window_parts[i].keyword);
    window_parts[i].print(p, qo_attr(op, window_parts[i].attr));
    separator = ", ";
  }
  qo_print(p, "}");
}
