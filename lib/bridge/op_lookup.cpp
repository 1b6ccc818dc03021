// Registering an op when its name is first looked up. MLIR has no hook for that, so the linker
// sends the three functions that look up a name through here (--wrap, in cmake/Dependencies.cmake).
#include "lib/bridge/internal.h"

#define QO_NAME_OP "_ZN4mlir13OperationNameC1EN4llvm9StringRefEPNS_11MLIRContextE"
#define QO_FIND_OP "_ZN4mlir23RegisteredOperationName6lookupEN4llvm9StringRefEPNS_11MLIRContextE"
#define QO_HAS_OP "_ZN4mlir11MLIRContext21isOperationRegisteredEN4llvm9StringRefE"

namespace qo {

// OperationName's constructor.
void nameOpInMlir(OperationName *, StringRef, MLIRContext *) asm("__real_" QO_NAME_OP);
void nameOp(OperationName *self, StringRef name, MLIRContext *context) asm("__wrap_" QO_NAME_OP);
void nameOp(OperationName *self, StringRef name, MLIRContext *context) {
  registerIfWaiting(context, name);
  nameOpInMlir(self, name, context);
}

// RegisteredOperationName::lookup
using FoundOp = std::optional<RegisteredOperationName>;
FoundOp findOpInMlir(StringRef, MLIRContext *) asm("__real_" QO_FIND_OP);
FoundOp findOp(StringRef name, MLIRContext *context) asm("__wrap_" QO_FIND_OP);
FoundOp findOp(StringRef name, MLIRContext *context) {
  registerIfWaiting(context, name);
  return findOpInMlir(name, context);
}

// MLIRContext::isOperationRegistered
bool hasOp(MLIRContext *context, StringRef name) asm("__wrap_" QO_HAS_OP);
bool hasOp(MLIRContext *context, StringRef name) { return findOp(name, context).has_value(); }

} // namespace qo
