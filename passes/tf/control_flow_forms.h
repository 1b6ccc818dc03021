// What the two passes between functional and region-based control flow share.
#ifndef QO_PASSES_TF_CONTROL_FLOW_FORMS_H
#define QO_PASSES_TF_CONTROL_FLOW_FORMS_H

#include "quant-opt/builder.h"

// Gives `to` the attributes of `from` that both forms have: its flags, its device and those whose
// names start with an underscore.
void qo_copy_control_flow_attrs(qo_builder *b, MlirOperation from, MlirOperation to);

#endif
