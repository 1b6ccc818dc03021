#include "dialects/tf_type/types.h"

#include "dialects/tf_type/rows.h"
#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

#include "mlir-c/Dialect/Quant.h"

typedef struct {
  const char *referent; // For a reference, the type that it refers to.
} type_details;

//===--- Subtypes -----------------------------------------------------------------------------===//

static MlirType with_subtypes(MlirContext context, const qo_type_def *row, qo_types subtypes) {
  QO_SCRATCH(arena);
  MlirAttribute *parameters = QO_NEW(&arena, MlirAttribute, subtypes.count);
  for (int64_t i = 0; i < subtypes.count; ++i) parameters[i] = mlirTypeAttrGet(subtypes.at[i]);
  return qo_custom_type(context, row, parameters, subtypes.count);
}

static MlirType parse_subtypes(qo_parser *p, const qo_type_def *row) {
  qo_types subtypes = QO_NO_TYPES;
  if (qo_accept(p, "<") && !(qo_parse_types(p, &subtypes) && qo_parse(p, ">")))
    return (MlirType){0};
  for (int64_t i = 0; i < subtypes.count; ++i) {
    if (qo_tf_is_tensor(subtypes.at[i])) continue;
    qo_parse_error_at_name(p, "a %s holds tensors of TensorFlow's data types, not %s",
                           row->mnemonic, qo_type_text(subtypes.at[i]));
    return (MlirType){0};
  }
  return with_subtypes(qo_parser_context(p), row, subtypes);
}

static void print_subtypes(qo_printer *p, MlirType type) {
  int64_t count = qo_tf_subtype_count(type);
  for (int64_t i = 0; i < count; ++i) {
    qo_print(p, i == 0 ? "<" : ", ");
    qo_print_type(p, qo_tf_subtype(type, i));
  }
  if (count > 0) qo_print(p, ">");
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define TYPE(name, ...)                                                                            \
  (&(const qo_type_def){                                                                           \
      .dialect = "tf_type", .mnemonic = (name), .details = &(const type_details){__VA_ARGS__}})
#define QINT(name, ...)                                                                            \
  (&(const qo_type_def){                                                                           \
      .dialect = "tf_type", .mnemonic = (name), __VA_ARGS__, .details = &(const type_details){0}})
#define CONTAINER(name)                                                                            \
  {.dialect = "tf_type",                                                                           \
   .mnemonic = (name),                                                                             \
   .parse = parse_subtypes,                                                                        \
   .print = print_subtypes,                                                                        \
   .details = &(const type_details){0}}

static const qo_type_def resource_row = CONTAINER("resource");
static const qo_type_def variant_row = CONTAINER("variant");

static const qo_type_def *const type_rows[] = {
    &resource_row,
    &variant_row,
    TYPE("string", 0),
    QINT("qint8", .integer_bits = 8),
    QINT("qint16", .integer_bits = 16),
    QINT("qint32", .integer_bits = 32),
    QINT("quint8", .integer_bits = 8, .is_unsigned = true),
    QINT("quint16", .integer_bits = 16, .is_unsigned = true),
    // A control edge and a tensor of which nothing is known, in graphs of the tfg dialect.
    TYPE("control", 0),
    TYPE("tensor", 0),

    TYPE("boolref", .referent = "i1"),
    TYPE("int4ref", .referent = "i4"),
    TYPE("int8ref", .referent = "i8"),
    TYPE("int16ref", .referent = "i16"),
    TYPE("int32ref", .referent = "i32"),
    TYPE("int64ref", .referent = "i64"),
    TYPE("uint4ref", .referent = "ui4"),
    TYPE("uint8ref", .referent = "ui8"),
    TYPE("uint16ref", .referent = "ui16"),
    TYPE("uint32ref", .referent = "ui32"),
    TYPE("uint64ref", .referent = "ui64"),
    TYPE("float8e4m3fnref", .referent = "f8E4M3FN"),
    TYPE("float8e4m3fnuzref", .referent = "f8E4M3FNUZ"),
    TYPE("float8e4m3b11fnuzref", .referent = "f8E4M3B11FNUZ"),
    TYPE("float8e5m2ref", .referent = "f8E5M2"),
    TYPE("float8e5m2fnuzref", .referent = "f8E5M2FNUZ"),
    TYPE("bfloat16ref", .referent = "bf16"),
    TYPE("halfref", .referent = "f16"),
    TYPE("f32ref", .referent = "f32"),
    TYPE("f64ref", .referent = "f64"),
    TYPE("complex64ref", .referent = "complex<f32>"),
    TYPE("complex128ref", .referent = "complex<f64>"),
    TYPE("qint8ref", .referent = "!tf_type.qint8"),
    TYPE("qint16ref", .referent = "!tf_type.qint16"),
    TYPE("qint32ref", .referent = "!tf_type.qint32"),
    TYPE("quint8ref", .referent = "!tf_type.quint8"),
    TYPE("quint16ref", .referent = "!tf_type.quint16"),
    TYPE("stringref", .referent = "!tf_type.string"),
    TYPE("resourceref", .referent = "!tf_type.resource"),
    TYPE("variantref", .referent = "!tf_type.variant"),
    NULL,
};

const qo_dialect_def qo_tf_type_dialect = {
    .name = "tf_type",
    .types = type_rows,
    .attrs = qo_tf_attr_rows,
};

//===--- Element types ------------------------------------------------------------------------===//

static const qo_type_def *row_of(MlirType type) {
  const qo_type_def *row = QO_IS_NULL(type) ? NULL : qo_type_row(qo_element_type(type));
  return row && qo_str_eq(row->dialect, "tf_type") ? row : NULL;
}

static const type_details *details_of(MlirType type) {
  static const type_details of_other_dialects = {0};
  const qo_type_def *row = row_of(type);
  return row ? row->details : &of_other_dialects;
}

MlirType qo_tf_type(MlirContext context, const char *mnemonic) {
  for (const qo_type_def *const *row = type_rows; *row; ++row)
    if (qo_str_eq((*row)->mnemonic, mnemonic)) return qo_custom_type(context, *row, NULL, 0);
  return (MlirType){0};
}

bool qo_tf_is_string(MlirType type) {
  return row_of(type) && qo_str_eq(row_of(type)->mnemonic, "string");
}
bool qo_tf_is_resource(MlirType type) { return row_of(type) == &resource_row; }
bool qo_tf_is_variant(MlirType type) { return row_of(type) == &variant_row; }
bool qo_tf_is_qint(MlirType type) { return row_of(type) && row_of(type)->integer_bits > 0; }
bool qo_tf_is_ref(MlirType type) { return details_of(type)->referent != NULL; }

MlirType qo_tf_storage_type(MlirType type) {
  if (!qo_tf_is_qint(type)) return type;
  const qo_type_def *row = row_of(type);
  MlirContext context = mlirTypeGetContext(type);
  unsigned bits = (unsigned)row->integer_bits;
  return qo_with_element_type(type, row->is_unsigned ? mlirIntegerTypeUnsignedGet(context, bits)
                                                     : mlirIntegerTypeGet(context, bits));
}

bool qo_tf_is_tensor(MlirType type) {
  return qo_is_tensor(type) && (qo_is_float(type) || qo_is_integer(type) || qo_is_complex(type) ||
                                row_of(type) || mlirTypeIsAQuantizedType(qo_element_type(type)));
}

MlirType qo_tf_drop_ref(MlirType type) {
  const char *referent = details_of(type)->referent;
  if (!referent) return type;
  return qo_with_element_type(type, mlirTypeParseGet(mlirTypeGetContext(type), qo_ref(referent)));
}

MlirType qo_tf_resource_type(MlirContext context, qo_types subtypes) {
  return with_subtypes(context, &resource_row, subtypes);
}

int64_t qo_tf_subtype_count(MlirType type) {
  return row_of(type) ? qo_type_parameter_count(qo_element_type(type)) : 0;
}

MlirType qo_tf_subtype(MlirType type, int64_t index) {
  return row_of(type) ? qo_as_type(qo_type_parameter(qo_element_type(type), index)) : (MlirType){0};
}

MlirType qo_tf_drop_subtypes(MlirType type) {
  if (qo_tf_subtype_count(type) == 0) return type;
  return qo_with_element_type(type,
                              qo_custom_type(mlirTypeGetContext(type), row_of(type), NULL, 0));
}

//===--- Relations ----------------------------------------------------------------------------===//

static MlirType refine_elements(MlirType a, MlirType b) {
  if (QO_SAME(a, b)) return a;
  const qo_type_def *row = row_of(a);
  if (!row || row != row_of(b)) return (MlirType){0};
  int64_t count = qo_tf_subtype_count(a);
  if (count == 0) return b;
  // The subtypes of a variant are only hints: those of a list change as it is filled.
  if (qo_tf_subtype_count(b) == 0 || row == &variant_row) return a;
  if (qo_tf_subtype_count(b) != count) return (MlirType){0};

  QO_SCRATCH(arena);
  MlirType *subtypes = QO_NEW(&arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) {
    subtypes[i] = qo_tf_refine(qo_tf_subtype(a, i), qo_tf_subtype(b, i));
    if (QO_IS_NULL(subtypes[i])) return subtypes[i];
  }
  return with_subtypes(mlirTypeGetContext(a), row, (qo_types){subtypes, count});
}

MlirType qo_tf_refine(MlirType a, MlirType b) {
  if (QO_SAME(a, b)) return a;
  if (qo_is_tensor(a) != qo_is_tensor(b)) return (MlirType){0};
  MlirType element = refine_elements(qo_element_type(a), qo_element_type(b));
  if (QO_IS_NULL(element) || !qo_is_tensor(a)) return element;
  if (!qo_has_rank(b)) return qo_with_element_type(a, element);
  if (!qo_has_rank(a)) return qo_with_element_type(b, element);

  qo_dims shape = qo_shape(a), other = qo_shape(b);
  if (!qo_dims_compatible(shape, other)) return (MlirType){0};
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (shape.at[axis] == QO_DYNAMIC) shape.at[axis] = other.at[axis];
  return qo_tensor_type(shape, element);
}

bool qo_tf_cast_compatible(MlirType a, MlirType b) {
  return !QO_IS_NULL(qo_tf_refine(qo_tf_drop_ref(a), qo_tf_drop_ref(b)));
}

bool qo_tf_elements_compatible(MlirType a, MlirType b) {
  return qo_tf_cast_compatible(qo_element_type(a), qo_element_type(b));
}
