// TensorFlow's data types, shapes and tensors as MLIR's, and back. Protos belong to the arena.
#ifndef QO_DIALECTS_GRAPH_DEF_TENSORS_H
#define QO_DIALECTS_GRAPH_DEF_TENSORS_H

#include "lib/formats/tensor_proto.h"
#include "quant-opt/builder.h"

// Null for DT_INVALID, and for a number that stands for no type.
MlirType qo_element_of_data_type(MlirContext context, Qo__DataType type);
// Of a tensor's elements. DT_INVALID if TensorFlow has no such type.
Qo__DataType qo_data_type_of_elements(MlirType type);

// Without a rank for a NULL `shape`, and for one that no tensor of ours can have.
MlirType qo_type_of_shape_proto(const Qo__TensorShapeProto *shape, MlirType element);
Qo__TensorShapeProto *qo_shape_proto_of_type(qo_arena *arena, MlirType type);

// The value of a tf.Const. Null on failure.
MlirAttribute qo_attr_of_tensor_proto(MlirContext context, const Qo__TensorProto *proto,
                                      qo_error *error);
// NULL on failure. It may borrow the attribute's bytes.
Qo__TensorProto *qo_tensor_proto_of_attr(qo_builder *b, MlirAttribute attr, qo_error *error);

#endif
