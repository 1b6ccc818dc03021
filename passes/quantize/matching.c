#include "passes/quantize/matching.h"

bool qo_has_user(MlirValue value, const char *name) {
  QO_FOR_EACH_USE(use, value) {
    if (qo_is(mlirOpOperandGetOwner(use), name)) return true;
  }
  return false;
}

bool qo_has_only_users(MlirValue value, const char *name) {
  QO_FOR_EACH_USE(use, value) {
    if (!qo_is(mlirOpOperandGetOwner(use), name)) return false;
  }
  return true;
}

bool qo_holds_signed(MlirValue value, int64_t bits) {
  return !QO_IS_NULL(value) && qo_is_integer_of_width(qo_type(value), bits) &&
         !qo_is_unsigned(qo_type(value));
}

MlirBlock qo_straight_body(MlirOperation func) {
  MlirBlock body = qo_block(func, 0);
  bool is_straight = qo_is(func, "func.func") && qo_is(qo_last_op(body), "func.return") &&
                     QO_IS_NULL(mlirBlockGetNextInRegion(body));
  return is_straight ? body : (MlirBlock){0};
}
