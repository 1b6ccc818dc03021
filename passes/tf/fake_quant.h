// The quantized type that a FakeQuant op stands for.
#ifndef QO_PASSES_TF_FAKE_QUANT_H
#define QO_PASSES_TF_FAKE_QUANT_H

#include "quant-opt/builder.h"

typedef enum {
  // TensorFlow's choice: the range is spread over all levels of 4, 8 or 16 bits. That is another
  // grid than the op's own for any other width, and where the zero point is a tie.
  QO_TYPE_AS_TENSORFLOW,
  QO_TYPE_OWN_ZERO_POINT, // The same, but a tie is rounded as in the op.
  QO_TYPE_EXACT,          // The op's own grid.
} qo_fake_quant_fidelity;

// A signed element type. Doubtful choices are explained. Null, after qo_decline, if the op's ranges
// are no constants or do not fit its input.
MlirType qo_fake_quant_type(qo_builder *b, MlirOperation op, qo_fake_quant_fidelity fidelity);

#endif
