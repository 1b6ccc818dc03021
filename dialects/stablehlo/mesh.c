#include "dialects/stablehlo/mesh.h"

#include "dialects/common/attrs.h"
#include "quant-opt/syntax.h"

#include <inttypes.h>

static bool is_mesh_axis(MlirAttribute attr) { return qo_attr_row(attr) == &qo_hlo_mesh_axis_row; }
static bool is_axis_ref(MlirAttribute attr) { return qo_attr_row(attr) == &qo_hlo_axis_ref_row; }

static bool suits(const qo_attr_def *row, MlirAttribute first, MlirAttribute second) {
  if (row == &qo_hlo_sub_axis_row) return qo_as_int(first) > 0 && qo_as_int(second) > 0;
  if (row == &qo_hlo_mesh_axis_row) return qo_as_string(first) && qo_as_int(second) > 0;
  if (row == &qo_hlo_axis_ref_row)
    return qo_as_string(first) &&
           (QO_IS_NULL(second) || qo_attr_row(second) == &qo_hlo_sub_axis_row);
  if (row == &qo_hlo_mesh_row)
    return qo_is_array_of(first, is_mesh_axis) && (QO_IS_NULL(second) || qo_is_int_list(second));
  return !QO_IS_NULL(first) && qo_is_array_of(second, is_axis_ref);
}

MlirAttribute qo_hlo_mesh_part_attr(MlirContext context, const qo_attr_def *row,
                                    MlirAttribute first, MlirAttribute second) {
  if (!suits(row, first, second)) return (MlirAttribute){0};
  return qo_custom_attr(context, row, (MlirAttribute[]){first, second}, 2, (MlirType){0});
}

//===--- Parsing ------------------------------------------------------------------------------===//

static MlirAttribute parse_part(qo_parser *p, const qo_attr_def *def, MlirType type);

static MlirAttribute checked(qo_parser *p, const qo_attr_def *def, const MlirAttribute *values) {
  MlirAttribute attr = qo_hlo_mesh_part_attr(qo_parser_context(p), def, values[0], values[1]);
  if (QO_IS_NULL(attr)) qo_parse_error_at_name(p, "invalid #stablehlo.%s", def->mnemonic);
  return attr;
}

// (pre_size)size
static MlirAttribute parse_sub_axis(qo_parser *p, const qo_attr_def *def, MlirType type QO_UNUSED) {
  int64_t pre_size, size;
  if (!qo_parse(p, "(") || !qo_parse_int(p, &pre_size) || !qo_parse(p, ")") ||
      !qo_parse_int(p, &size))
    return (MlirAttribute){0};
  MlirContext context = qo_parser_context(p);
  return checked(p, def,
                 (MlirAttribute[]){qo_i64_attr(context, pre_size), qo_i64_attr(context, size)});
}

// In a mesh, each axis may go without its #stablehlo.mesh_axis.
static bool parse_mesh_axes(qo_parser *p, MlirAttribute *out_axes) {
  QO_LIST(MlirAttribute) axes = {0};
  if (!qo_parse(p, "[")) return false;
  while (!qo_accept(p, "]")) {
    MlirAttribute axis;
    if ((axes.count > 0 && !qo_parse(p, ",")) || !qo_parse_optional_attr(p, &axis)) return false;
    if (QO_IS_NULL(axis)) axis = parse_part(p, &qo_hlo_mesh_axis_row, (MlirType){0});
    if (QO_IS_NULL(axis)) return false;
    QO_PUSH(qo_parser_arena(p), &axes, axis);
  }
  *out_axes = qo_array_attr(qo_parser_context(p), axes.at, axes.count);
  return true;
}

static bool parse_parameter(qo_parser *p, const qo_attr_def *def, int64_t index,
                            MlirAttribute *out_value) {
  const char *const *names = def->details;
  if (!qo_parse(p, names[index]) || !qo_parse(p, "=")) return false;
  if (def == &qo_hlo_mesh_row && index == 0) return parse_mesh_axes(p, out_value);
  if (def != &qo_hlo_axis_ref_row || index == 0) return qo_parse_attr(p, (MlirType){0}, out_value);
  *out_value = parse_sub_axis(p, &qo_hlo_sub_axis_row, (MlirType){0});
  return !QO_IS_NULL(*out_value);
}

static MlirAttribute parse_part(qo_parser *p, const qo_attr_def *def, MlirType type QO_UNUSED) {
  MlirAttribute values[2] = {0};
  if (!qo_parse(p, "<") || !parse_parameter(p, def, 0, &values[0]) ||
      (qo_accept(p, ",") && !parse_parameter(p, def, 1, &values[1])) || !qo_parse(p, ">"))
    return (MlirAttribute){0};
  return checked(p, def, values);
}

//===--- Printing -----------------------------------------------------------------------------===//

static void print_sub_axis(qo_printer *p, MlirAttribute attr) {
  qo_print(p, "(%" PRId64 ")%" PRId64, qo_as_int(qo_attr_parameter(attr, 0)),
           qo_as_int(qo_attr_parameter(attr, 1)));
}

static void print_part(qo_printer *p, MlirAttribute attr) {
  const char *const *names = qo_attr_row(attr)->details;
  MlirAttribute second = qo_attr_parameter(attr, 1);
  qo_print(p, "<%s = ", names[0]);
  qo_print_attr(p, qo_attr_parameter(attr, 0));
  if (!QO_IS_NULL(second)) {
    qo_print(p, ", %s = ", names[1]);
    if (qo_attr_row(second) == &qo_hlo_sub_axis_row)
      print_sub_axis(p, second);
    else
      qo_print_attr_without_type(p, second);
  }
  qo_print(p, ">");
}

static void print_mesh(qo_printer *p, MlirAttribute mesh) {
  MlirAttribute axes = qo_attr_parameter(mesh, 0), devices = qo_attr_parameter(mesh, 1);
  qo_print(p, "<axes=[");
  for (int64_t i = 0; i < qo_list_size(axes); ++i) {
    if (i > 0) qo_print(p, ", ");
    print_part(p, qo_attr_at(axes, i));
  }
  qo_print(p, QO_IS_NULL(devices) ? "]" : "], device_ids=");
  if (!QO_IS_NULL(devices)) qo_print_attr(p, devices);
  qo_print(p, ">");
}

#define PART(mnemonic, print, ...)                                                                 \
  {"stablehlo", mnemonic, parse_part, print, .details = QO_NAMES(__VA_ARGS__)}

const qo_attr_def qo_hlo_sub_axis_row = {"stablehlo", "sub_axis_info", parse_sub_axis,
                                         print_sub_axis};
const qo_attr_def qo_hlo_axis_ref_row = PART("axis_ref", print_part, "name", "sub_axis_info");
const qo_attr_def qo_hlo_mesh_axis_row = PART("mesh_axis", print_part, "name", "size");
const qo_attr_def qo_hlo_mesh_row = PART("mesh", print_mesh, "axes", "device_ids");
const qo_attr_def qo_hlo_mesh_groups_row =
    PART("replica_group_mesh_axes", print_part, "mesh", "axes");
