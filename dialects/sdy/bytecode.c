// Reading Shardy's attributes from bytecode: a code, and then fields, which become text.
//
// What only occurs within another attribute, such as the axis of a mesh, is read as a string.
#include "dialects/sdy/sdy.h"

#include <inttypes.h>

// After the first error it reads nothing more, and gives zeros and empty texts.
typedef struct {
  qo_bytecode_reader *bytecode;
  qo_arena *arena;
  bool failed;
} reader;

#define TEXT(r, ...) qo_arena_printf((r)->arena, __VA_ARGS__)

//===--- Fields -------------------------------------------------------------------------------===//

static uint64_t read_unsigned(reader *r) {
  uint64_t value = 0;
  r->failed = r->failed || !qo_read_varint(r->bytecode, &value);
  return value;
}

static int64_t read_signed(reader *r) {
  int64_t value = 0;
  r->failed = r->failed || !qo_read_signed_varint(r->bytecode, &value);
  return value;
}

static bool read_bool(reader *r) {
  uint64_t byte = 0;
  r->failed = r->failed || !qo_read_bits(r->bytecode, 8, &byte);
  return byte != 0;
}

static MlirAttribute read_reference(reader *r) {
  MlirAttribute attr = {0};
  r->failed = r->failed || !qo_read_attr(r->bytecode, &attr);
  return attr;
}

static const char *text_of(reader *r, MlirAttribute attr) {
  const char *text = qo_as_string(qo_sdy_is_attr(attr) ? qo_attr_parameter(attr, 0) : attr);
  if (!text && !r->failed)
    r->failed = !qo_read_error(r->bytecode, "%.200s is no part of a sharding", qo_attr_text(attr));
  return text ? text : "";
}

typedef const char *text_reader(reader *r);

static const char *read_part(reader *r) { return text_of(r, read_reference(r)); }

static const char *read_number(reader *r) { return TEXT(r, "%" PRId64, read_signed(r)); }

static const char *read_name(reader *r) {
  MlirStringRef bytes = qo_ref("");
  r->failed = r->failed || !qo_read_string(r->bytecode, &bytes);
  return r->failed ? "" : qo_attr_text(mlirStringAttrGet(qo_reader_context(r->bytecode), bytes));
}

static const char *read_name_attr(reader *r) {
  MlirAttribute name = read_reference(r);
  return *text_of(r, name) ? qo_attr_text(name) : "\"\"";
}

// Factors are called i to z, and then z_1, z_2 ...
static const char *factor_name(reader *r, uint64_t index) {
  const uint64_t last_letter = 'z' - 'i';
  return index <= last_letter ? TEXT(r, "%c", (int)('i' + index))
                              : TEXT(r, "z_%" PRIu64, index - last_letter);
}

static const char *read_factor(reader *r) { return factor_name(r, (uint64_t)read_signed(r)); }

static const char *read_joined(reader *r, text_reader *read_element, const char *separator) {
  qo_string text = {0};
  for (uint64_t i = 0, count = read_unsigned(r); i < count && !r->failed; ++i)
    qo_string_printf(r->arena, &text, "%s%s", i ? separator : "", read_element(r));
  return text.text ? text.text : "";
}

static const char *read_list(reader *r, text_reader *read_element) {
  return read_joined(r, read_element, ", ");
}

// Nothing for an empty `list`.
static const char *clause(reader *r, const char *before, const char *list, const char *after) {
  return *list ? TEXT(r, "%s%s%s", before, list, after) : "";
}

//===--- Meshes -------------------------------------------------------------------------------===//

static const char *read_manual_axes(reader *r) {
  return TEXT(r, "{%s}", read_list(r, read_name_attr));
}

static const char *read_mesh_axis(reader *r) {
  const char *name = read_name(r);
  return TEXT(r, "%s=%s", name, read_number(r));
}

static const char *read_mesh(reader *r) {
  const char *axes = read_list(r, read_part);
  return TEXT(r, "<[%s]%s>", axes, clause(r, ", device_ids=[", read_list(r, read_number), "]"));
}

static const char *read_sub_axis(reader *r) {
  const char *size_before = read_number(r);
  return TEXT(r, ":(%s)%s", size_before, read_number(r));
}

static const char *read_axis(reader *r) {
  const char *name = read_name(r);
  MlirAttribute sub_axis = {0};
  r->failed = r->failed || !qo_read_optional_attr(r->bytecode, &sub_axis);
  return QO_IS_NULL(sub_axis) ? name : TEXT(r, "%s%s", name, text_of(r, sub_axis));
}

//===--- Shardings ----------------------------------------------------------------------------===//

static const char *read_dimension_sharding(reader *r) {
  const char *axes = read_list(r, read_part);
  if (!read_bool(r)) axes = TEXT(r, "%s?", clause(r, "", axes, ", "));
  // The lowest bit says whether there is one.
  uint64_t priority = read_unsigned(r);
  return priority & 1 ? TEXT(r, "{%s}p%" PRIu64, axes, priority >> 1) : TEXT(r, "{%s}", axes);
}

// What all versions of a sharding start with.
static const char *read_sharded_axes(reader *r) {
  MlirAttribute mesh = read_reference(r);
  const char *name = qo_as_symbol(mesh) ? qo_attr_text(mesh) : TEXT(r, "mesh%s", text_of(r, mesh));
  const char *dimensions = read_list(r, read_part);
  return TEXT(r, "%s, [%s]%s", name, dimensions,
              clause(r, ", replicated={", read_list(r, read_part), "}"));
}

static const char *read_sharding(reader *r) { return TEXT(r, "<%s>", read_sharded_axes(r)); }

static const char *read_unreduced_sharding(reader *r) {
  const char *sharded = read_sharded_axes(r);
  return TEXT(r, "<%s%s>", sharded, clause(r, ", unreduced={", read_list(r, read_part), "}"));
}

static const char *read_sharding_with_reduction(reader *r) {
  static const char *const reductions[] = {"", "max", "min"};
  const char *sharded = read_sharded_axes(r), *unreduced = read_list(r, read_part);
  int64_t reduction = read_signed(r);
  if (reduction >= 0 && reduction < QO_COUNT(reductions))
    return TEXT(r, "<%s, unreduced=%s{%s}>", sharded, reductions[reduction], unreduced);
  r->failed = !qo_read_error(r->bytecode, "unknown Shardy reduction %" PRId64, reduction);
  return "";
}

static const char *read_shardings(reader *r) { return TEXT(r, "<[%s]>", read_list(r, read_part)); }

//===--- Rules of custom calls ----------------------------------------------------------------===//

static const char *read_dimension_mapping(reader *r) { return read_joined(r, read_factor, ""); }

static const char *read_tensor_mapping(reader *r) {
  return TEXT(r, "[%s]", read_list(r, read_part));
}

static const char *read_rule(reader *r) {
  qo_string sizes = {0}, text = {0};
  for (uint64_t i = 0, count = read_unsigned(r); i < count && !r->failed; ++i)
    qo_string_printf(r->arena, &sizes, "%s%s=%s", i ? ", " : "", factor_name(r, i), read_number(r));
  qo_string_printf(r->arena, &text, "<(%s)", read_list(r, read_part));
  qo_string_printf(r->arena, &text, "->(%s)%s", read_list(r, read_part),
                   clause(r, "{", sizes.text ? sizes.text : "", "}"));
  const char *const *kind =
      QO_NAMES("reduction={", "need_replication={", "permutation={", "blocked_propagation={");
  for (; *kind; ++kind)
    qo_string_printf(r->arena, &text, "%s", clause(r, *kind, read_list(r, read_factor), "}"));
  return TEXT(r, "%s%s>", text.text, read_bool(r) ? ", custom" : "");
}

//===--- The codec ----------------------------------------------------------------------------===//

// By code. Those in between are of the collective ops that a compiler adds later.
static const struct {
  text_reader *read;
  const qo_attr_def *row; // NULL for a part of another.
} forms[] = {
    [0] = {read_manual_axes, &qo_sdy_manual_axes_row},
    [1] = {read_mesh_axis},
    [2] = {read_mesh, &qo_sdy_mesh_row},
    [3] = {read_sub_axis},
    [4] = {read_axis},
    [5] = {read_dimension_sharding},
    [6] = {read_sharding, &qo_sdy_sharding_row},
    [7] = {read_shardings, &qo_sdy_sharding_per_value_row},
    [8] = {read_dimension_mapping},
    [9] = {read_tensor_mapping},
    [10] = {read_rule, &qo_sdy_op_sharding_rule_row},
    [15] = {read_unreduced_sharding, &qo_sdy_sharding_row},
    [16] = {read_shardings, &qo_sdy_sharding_per_value_row},
    [17] = {read_sharding_with_reduction, &qo_sdy_sharding_row},
};

static MlirAttribute read_attr(qo_bytecode_reader *bytecode) {
  uint64_t code;
  if (!qo_read_varint(bytecode, &code)) return (MlirAttribute){0};
  if (code >= (uint64_t)QO_COUNT(forms) || !forms[code].read) {
    qo_read_error(bytecode,
                  "unknown Shardy attribute code %" PRIu64
                  ": unless the file is corrupt, export it with jax_use_shardy_partitioner off",
                  code);
    return (MlirAttribute){0};
  }
  MlirContext context = qo_reader_context(bytecode);
  QO_SCRATCH(arena);
  reader r = {bytecode, &arena};
  MlirAttribute text = qo_string_attr(context, forms[code].read(&r));
  if (r.failed) return (MlirAttribute){0};
  return forms[code].row ? qo_custom_attr(context, forms[code].row, &text, 1, (MlirType){0}) : text;
}

static MlirType read_type(qo_bytecode_reader *bytecode) {
  qo_read_error(bytecode, "Shardy has no types");
  return (MlirType){0};
}

static bool write_attr(qo_bytecode_writer *writer QO_UNUSED, MlirAttribute attr QO_UNUSED) {
  return false;
}

static bool write_type(qo_bytecode_writer *writer QO_UNUSED, MlirType type QO_UNUSED) {
  return false;
}

const qo_bytecode_codec qo_sdy_codec = {read_attr, read_type, write_attr, write_type};
