// Who a workspace's time is spent for. A tensor is computed when it is read, so it remembers the
// account that was open when it was made, and its work is charged there.
#ifndef QO_LIB_TENSOR_ACCOUNT_H
#define QO_LIB_TENSOR_ACCOUNT_H

#include "quant-opt/tensor.h"

typedef struct {
  int64_t nanoseconds, multiply_adds;
} qo_account;

// Charges what follows to `account`, and returns the account that was open. Either may be NULL. An
// account must outlive the tensors that are made while it is open.
qo_account *qo_account_open(qo_workspace *ws, qo_account *account);

#endif
