// VHLO's types and attributes in bytecode: a code, and then the fields of their form.
#include "dialects/sdy/sdy.h"
#include "dialects/vhlo/forms.h"

#include <inttypes.h>
#include <string.h>

//===--- Numbers as bits ----------------------------------------------------------------------===//

// The C API reaches the bits of any number only through dense<...>, so scalars go through a tensor.

static int64_t width_of(MlirType type) {
  if (mlirTypeIsAIndex(type)) return 64;
  return mlirTypeIsAFloat(type) ? mlirFloatTypeGetWidth(type) : mlirIntegerTypeGetWidth(type);
}

static size_t element_size(MlirType element) {
  if (mlirTypeIsAComplex(element)) return 2 * element_size(mlirComplexTypeGetElementType(element));
  return (size_t)(width_of(element) + 7) / 8;
}

static MlirAttribute number_of_bits(MlirType type, uint64_t bits) {
  return mlirDenseElementsAttrGetSplatValue(mlirDenseElementsAttrRawBufferGet(
      qo_tensor_type(QO_NO_DIMS, type), element_size(type), &bits));
}

static void write_number(qo_bytecode_writer *writer, MlirAttribute number) {
  MlirType type = mlirAttributeGetType(number);
  MlirAttribute dense = mlirDenseElementsAttrSplatGet(qo_tensor_type(QO_NO_DIMS, type), number);
  uint64_t bits = 0;
  memcpy(&bits, mlirDenseElementsAttrGetRawData(dense), element_size(type));
  qo_write_bits(writer, width_of(type), bits);
}

// A splat holds one element, and booleans take one bit each.
static MlirStringRef raw_elements(MlirAttribute dense) {
  MlirType type = mlirAttributeGetType(dense);
  size_t count = mlirDenseElementsAttrIsSplat(dense) ? 1 : (size_t)qo_element_count(type);
  size_t size = qo_is_bool(type) ? (count + 7) / 8 : count * element_size(qo_element_type(type));
  return mlirStringRefCreate(mlirDenseElementsAttrGetRawData(dense), size);
}

//===--- Reading ------------------------------------------------------------------------------===//

static bool read_plain_type(qo_bytecode_reader *reader, MlirType *out_type) {
  MlirType type;
  if (!qo_read_type(reader, &type)) return false;
  *out_type = qo_vhlo_unwrap_type(type);
  return !QO_SAME(*out_type, type) ||
         qo_read_error(reader, "expected a VHLO type, but found %s", qo_type_text(type));
}

static bool read_plain_attr(qo_bytecode_reader *reader, bool is_optional, MlirAttribute *out_attr) {
  MlirAttribute attr;
  if (!(is_optional ? qo_read_optional_attr : qo_read_attr)(reader, &attr)) return false;
  *out_attr = qo_vhlo_unwrap_attr(attr);
  return QO_IS_NULL(attr) || !QO_SAME(*out_attr, attr) || qo_sdy_is_attr(attr) ||
         qo_read_error(reader, "expected a VHLO attribute, but found %.200s", qo_attr_text(attr));
}

static bool read_number(qo_bytecode_reader *reader, MlirType type, MlirAttribute *out_number) {
  if (!mlirTypeIsAInteger(type) && !mlirTypeIsAIndex(type) && !mlirTypeIsAFloat(type))
    return qo_read_error(reader, "a number cannot be of type %s", qo_type_text(type));
  uint64_t bits;
  if (!qo_read_bits(reader, width_of(type), &bits)) return false;
  *out_number = number_of_bits(type, bits);
  return true;
}

static bool read_elements(qo_bytecode_reader *reader, MlirAttribute *out_dense) {
  MlirType type;
  MlirStringRef bytes;
  if (!read_plain_type(reader, &type) || !qo_read_blob(reader, &bytes)) return false;
  // MLIR multiplies the count by the width of an element, which must not overflow.
  int64_t count = qo_is_tensor(type) ? qo_element_count(type) : QO_DYNAMIC;
  *out_dense = (MlirAttribute){0};
  if (count >= 0 && count < INT64_MAX / 128 && !qo_is_quantized(type))
    *out_dense = mlirDenseElementsAttrRawBufferGet(type, bytes.length, bytes.data);
  return !QO_IS_NULL(*out_dense) ||
         qo_read_error(reader, "%zu bytes are no constant of %s", bytes.length, qo_type_text(type));
}

static bool read_field(qo_bytecode_reader *reader, qo_vhlo_field kind, MlirAttribute *out_value);

// The list grows with what is really there, since a corrupt `count` may be of any size.
static bool read_list(qo_bytecode_reader *reader, qo_vhlo_field kind, uint64_t count,
                      MlirAttribute *out_list) {
  QO_SCRATCH(arena);
  QO_LIST(MlirAttribute) elements = {0};
  MlirAttribute element;
  while ((uint64_t)elements.count < count && read_field(reader, kind, &element))
    QO_PUSH(&arena, &elements, element);
  *out_list = qo_array_attr(qo_reader_context(reader), elements.at, elements.count);
  return (uint64_t)elements.count == count;
}

static bool read_field(qo_bytecode_reader *reader, qo_vhlo_field kind, MlirAttribute *out_value) {
  MlirContext context = qo_reader_context(reader);
  uint64_t number;
  int64_t signed_number;
  MlirStringRef bytes;
  MlirType type;
  *out_value = (MlirAttribute){0};
  switch (kind) {
  case QO_VHLO_UNSIGNED:
  case QO_VHLO_CASE:
    if (!qo_read_varint(reader, &number)) return false;
    *out_value = qo_i64_attr(context, (int64_t)number);
    return true;
  case QO_VHLO_SIGNED:
    if (!qo_read_signed_varint(reader, &signed_number)) return false;
    *out_value = qo_i64_attr(context, signed_number);
    return true;
  case QO_VHLO_DOUBLE: return read_number(reader, mlirF64TypeGet(context), out_value);
  case QO_VHLO_STRING:
    if (!qo_read_string(reader, &bytes)) return false;
    *out_value = mlirStringAttrGet(context, bytes);
    return true;
  case QO_VHLO_SHAPE: return read_field(reader, QO_VHLO_LIST + QO_VHLO_SIGNED, out_value);
  case QO_VHLO_TYPE:
    if (!read_plain_type(reader, &type)) return false;
    *out_value = mlirTypeAttrGet(type);
    return true;
  case QO_VHLO_ATTR:
  case QO_VHLO_ENCODING:
  case QO_VHLO_OPTIONAL_ATTR:
    return read_plain_attr(reader, kind == QO_VHLO_OPTIONAL_ATTR, out_value);
  case QO_VHLO_FLAGGED_ATTR:
    return qo_read_varint(reader, &number) &&
           (!number || read_field(reader, QO_VHLO_ATTR, out_value));
  case QO_VHLO_INTEGER:
  case QO_VHLO_FLOAT: return read_plain_type(reader, &type) && read_number(reader, type, out_value);
  case QO_VHLO_ELEMENTS: return read_elements(reader, out_value);
  case QO_VHLO_ENTRY: return read_list(reader, QO_VHLO_ATTR, 2, out_value);
  default:
    return qo_read_varint(reader, &number) &&
           read_list(reader, kind - QO_VHLO_LIST, number, out_value);
  }
}

static bool has_code(const qo_vhlo_form *form, uint64_t code) {
  return code == (uint64_t)form->code ||
         (form->fields[0] == QO_VHLO_ENCODING && code == (uint64_t)form->code + 1);
}

static bool read_plain(qo_bytecode_reader *reader, const char *mnemonic, const qo_vhlo_form *form,
                       uint64_t code, MlirAttribute *out_plain) {
  MlirAttribute fields[QO_VHLO_MAX_FIELDS] = {0};
  for (int64_t i = 0; form->fields[i] != QO_VHLO_END; ++i) {
    if (form->fields[i] == QO_VHLO_ENCODING && code == (uint64_t)form->code) continue;
    if (!read_field(reader, form->fields[i], &fields[i])) return false;
  }
  *out_plain = form->join(form, qo_reader_context(reader), fields);
  return !QO_IS_NULL(*out_plain) || qo_read_error(reader, "invalid vhlo.%s", mnemonic);
}

static void report_unknown(qo_bytecode_reader *reader, const char *what, uint64_t code) {
  QO_SCRATCH(arena);
  qo_read_error(reader, "unknown VHLO %s code %" PRIu64 ": unless the file is corrupt, %s", what,
                code, qo_vhlo_too_new_advice(&arena));
}

static MlirAttribute read_attr(qo_bytecode_reader *reader) {
  uint64_t code;
  MlirAttribute plain;
  if (!qo_read_varint(reader, &code)) return (MlirAttribute){0};
  const qo_attr_def *const *row = qo_vhlo_attr_rows;
  while (*row && !has_code((*row)->details, code)) row++;
  if (!*row) report_unknown(reader, "attribute", code);
  if (!*row || !read_plain(reader, (*row)->mnemonic, (*row)->details, code, &plain))
    return (MlirAttribute){0};
  return qo_custom_attr(qo_reader_context(reader), *row, &plain, 1, (MlirType){0});
}

static MlirType read_type(qo_bytecode_reader *reader) {
  uint64_t code;
  MlirAttribute plain;
  if (!qo_read_varint(reader, &code)) return (MlirType){0};
  const qo_type_def *const *row = qo_vhlo_type_rows;
  while (*row && !has_code((*row)->details, code)) row++;
  if (!*row) report_unknown(reader, "type", code);
  if (!*row || !read_plain(reader, (*row)->mnemonic, (*row)->details, code, &plain))
    return (MlirType){0};
  return qo_custom_type(qo_reader_context(reader), *row, &plain, 1);
}

//===--- Writing ------------------------------------------------------------------------------===//

static void write_field(qo_bytecode_writer *writer, qo_vhlo_field kind, MlirAttribute value) {
  switch (kind) {
  case QO_VHLO_UNSIGNED:
  case QO_VHLO_CASE: qo_write_varint(writer, (uint64_t)qo_as_int(value)); break;
  case QO_VHLO_SIGNED: qo_write_signed_varint(writer, qo_as_int(value)); break;
  case QO_VHLO_DOUBLE: write_number(writer, value); break;
  case QO_VHLO_STRING: qo_write_string(writer, qo_as_bytes(value)); break;
  case QO_VHLO_SHAPE: write_field(writer, QO_VHLO_LIST + QO_VHLO_SIGNED, value); break;
  case QO_VHLO_TYPE: qo_write_type(writer, qo_vhlo_wrap_type(qo_as_type(value))); break;
  case QO_VHLO_OPTIONAL_ATTR:
    qo_write_optional_attr(writer, QO_IS_NULL(value) ? value : qo_vhlo_wrap_attr(value));
    break;
  case QO_VHLO_FLAGGED_ATTR:
  case QO_VHLO_ENCODING:
  case QO_VHLO_ATTR:
    if (kind == QO_VHLO_FLAGGED_ATTR) qo_write_varint(writer, !QO_IS_NULL(value));
    if (!QO_IS_NULL(value)) qo_write_attr(writer, qo_vhlo_wrap_attr(value));
    break;
  case QO_VHLO_INTEGER:
  case QO_VHLO_FLOAT:
    qo_write_type(writer, qo_vhlo_wrap_type(mlirAttributeGetType(value)));
    write_number(writer, value);
    break;
  case QO_VHLO_ELEMENTS:
    qo_write_type(writer, qo_vhlo_wrap_type(mlirAttributeGetType(value)));
    qo_write_blob(writer, raw_elements(value));
    break;
  case QO_VHLO_ENTRY:
    for (int64_t i = 0; i < 2; ++i) write_field(writer, QO_VHLO_ATTR, qo_attr_at(value, i));
    break;
  default:
    qo_write_varint(writer, (uint64_t)qo_list_size(value));
    for (int64_t i = 0; i < qo_list_size(value); ++i)
      write_field(writer, kind - QO_VHLO_LIST, qo_attr_at(value, i));
  }
}

static bool write_plain(qo_bytecode_writer *writer, const qo_vhlo_form *form, MlirAttribute plain) {
  MlirAttribute fields[QO_VHLO_MAX_FIELDS];
  form->split(form, plain, fields);
  bool has_encoding = form->fields[0] == QO_VHLO_ENCODING && !QO_IS_NULL(fields[0]);
  qo_write_varint(writer, (uint64_t)form->code + has_encoding);
  for (int64_t i = 0; form->fields[i] != QO_VHLO_END; ++i)
    write_field(writer, form->fields[i], fields[i]);
  return true;
}

static bool write_attr(qo_bytecode_writer *writer, MlirAttribute attr) {
  return write_plain(writer, qo_attr_row(attr)->details, qo_attr_parameter(attr, 0));
}

static bool write_type(qo_bytecode_writer *writer, MlirType type) {
  return write_plain(writer, qo_type_row(type)->details, qo_type_parameter(type, 0));
}

const qo_bytecode_codec qo_vhlo_codec = {.read_attr = read_attr,
                                         .read_type = read_type,
                                         .write_attr = write_attr,
                                         .write_type = write_type,
                                         .check_header = qo_vhlo_check_header};
