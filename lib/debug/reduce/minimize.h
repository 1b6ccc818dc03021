// Delta debugging: which of some items a failure needs.
#ifndef QO_LIB_DEBUG_REDUCE_MINIMIZE_H
#define QO_LIB_DEBUG_REDUCE_MINIMIZE_H

#include "quant-opt/support.h"

// Whether the failure remains with only the items that `is_kept` marks.
typedef bool qo_subset_test(void *data, const bool *is_kept);

// Drops ever shorter runs of `count` items, down to single ones. The last subset that passed
// `still_fails` is the smallest. False if no item could go.
bool qo_minimize(int64_t count, qo_subset_test *still_fails, void *data);

#endif
