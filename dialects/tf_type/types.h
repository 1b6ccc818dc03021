// The tf_type dialect: TensorFlow's element types and attributes, and how its types relate.
//
// Unless it says otherwise, a function here takes a tensor type or a bare element type alike.
#ifndef QO_DIALECTS_TF_TYPE_TYPES_H
#define QO_DIALECTS_TF_TYPE_TYPES_H

#include "quant-opt/op.h"

//===--- Element types ------------------------------------------------------------------------===//

// The element type !tf_type.MNEMONIC, such as "string", "qint8" or "resource". Null if there is
// none.
MlirType qo_tf_type(MlirContext context, const char *mnemonic);

// These are false for reference types: use qo_tf_drop_ref first.
bool qo_tf_is_string(MlirType type);
bool qo_tf_is_resource(MlirType type);
bool qo_tf_is_variant(MlirType type);
// qint8, qint16, qint32, quint8 or quint16.
bool qo_tf_is_qint(MlirType type);
// The same shape with i8 for qint8, ui8 for quint8 and so on. Other types come back as they are.
MlirType qo_tf_storage_type(MlirType type);
// Whether `type` is a tensor whose elements TensorFlow has a data type for.
bool qo_tf_is_tensor(MlirType type);

// References to the variables of TensorFlow 1: !tf_type.f32ref and its like.
bool qo_tf_is_ref(MlirType type);
// tensor<2x!tf_type.f32ref> -> tensor<2xf32>. Other types come back as they are.
MlirType qo_tf_drop_ref(MlirType type);

// The element type !tf_type.resource<subtypes>. Subtypes are tensor types; there may be none.
MlirType qo_tf_resource_type(MlirContext context, qo_types subtypes);
// 0 and null for what is no resource or variant, or lacks that subtype.
int64_t qo_tf_subtype_count(MlirType type);
MlirType qo_tf_subtype(MlirType type, int64_t index);
// tensor<!tf_type.resource<tensor<f32>>> -> tensor<!tf_type.resource>
MlirType qo_tf_drop_subtypes(MlirType type);

//===--- Relations ----------------------------------------------------------------------------===//

// The type that says all that `a` and `b` say about shapes and subtypes, or null if they contradict
// each other. A reference agrees only with a reference: use qo_tf_drop_ref first to ignore that.
MlirType qo_tf_refine(MlirType a, MlirType b);
// Whether one value can have both types at run time, references aside.
bool qo_tf_cast_compatible(MlirType a, MlirType b);
// The same for the elements alone.
bool qo_tf_elements_compatible(MlirType a, MlirType b);

//===--- Attributes ---------------------------------------------------------------------------===//

extern const qo_attr_kind qo_tf_shape_kind, qo_tf_shape_list_kind;

// #tf_type.shape<2x?> with the shape of a tensor type; #tf_type.shape<*> if it has no rank.
MlirAttribute qo_tf_shape_attr(MlirType type);
// The tensor type with that shape. Null if `shape` is no #tf_type.shape.
MlirType qo_tf_shape_to_type(MlirAttribute shape, MlirType element);

// #tf_type<tensor_proto : "..."> : tensor<2x!tf_type.qint8>, the constant of a type that dense<...>
// cannot hold.
bool qo_tf_is_tensor_proto(MlirAttribute attr);
// Its elements as dense<...> of qo_tf_storage_type. Null if the payload does not hold numbers of
// that type and shape.
MlirAttribute qo_tf_tensor_proto_decode(MlirAttribute attr, qo_error *error);
// The other way: `dense` is of the storage type of `type`, a static tensor of qints.
MlirAttribute qo_tf_tensor_proto_encode(MlirType type, MlirAttribute dense);

#endif
