// What TensorFlow's ops take and give. A GraphDef does not say: it only has the attributes, such as
// T and N, from which the types and numbers of a node's tensors follow.
#ifndef QO_DIALECTS_GRAPH_DEF_SIGNATURES_H
#define QO_DIALECTS_GRAPH_DEF_SIGNATURES_H

#include "lib/formats/proto/graph.pb-c.h"
#include "quant-opt/builder.h"

// Start from {0}. It lives in the builder's arena.
typedef struct {
  qo_map rows, parsed; // From interned names.
} qo_signatures;

// For an op such as "Conv2D": its arguments, and the defaults of its results' types. NULL for one
// that is not in signatures.def.
const Qo__OpDef *qo_signature_of(qo_builder *b, qo_signatures *signatures, const char *op);
// Whether that attribute only restates the types or the number of the op's tensors.
bool qo_signature_derives(const Qo__OpDef *signature, const char *attr);

#endif
