// The kernels of one computation, with their addresses, to be run again on other elements without
// any planning.
//
// A tensor is recorded if it is an input of the recording or is computed from one. Its memory
// belongs to the recording, and only launches may touch it. Whatever else asks for its elements
// peeks: it may do something else with other elements, so what follows cannot be replayed.
#ifndef QO_LIB_TENSOR_RECORDING_H
#define QO_LIB_TENSOR_RECORDING_H

#include "lib/tensor/parallel.h"

typedef struct qo_recording qo_recording;

// NULL if `ws` is recording already.
qo_recording *qo_recording_begin(qo_workspace *ws);
// A recorded copy of `x`. Before the launches that read it, a replay must fill qo_address_of() it.
qo_tensor *qo_recording_input(qo_recording *recording, qo_tensor *x);
// Adds `call` after the launches so far. A replay stops if it returns false.
void qo_recording_add_call(qo_recording *recording, bool (*call)(void *context), void *context);
// These last as long as the recording. The memory is zeroed, or NULL if that has grown too large.
void *qo_recording_alloc(qo_recording *recording, int64_t count, size_t size);
qo_tensor *qo_recording_retain(qo_recording *recording, qo_tensor *x);
// Whether there was a peek since this was last set.
bool qo_recording_swap_peeked(qo_recording *recording, bool has_peeked);
// False if it cannot be replayed: after a peek, if it has grown too large, or if a recorded tensor
// is still alive.
bool qo_recording_end(qo_recording *recording);
bool qo_recording_replay(const qo_recording *recording);
// After it has ended. Accepts NULL.
void qo_recording_destroy(qo_recording *recording);

//===--- For kernels --------------------------------------------------------------------------===//
// `result` is the tensor that a kernel writes. Unless it is recorded, these do the plain thing.

bool qo_is_recorded(const qo_tensor *x);
// Like qo_tensor_new(), and recorded if `source` is.
qo_tensor *qo_tensor_new_from(const qo_tensor *source, qo_dtype dtype, qo_dims shape);
// Like qo_elements(), but no peek, since only the launch will read them.
const void *qo_elements_for(const qo_tensor *result, qo_tensor *x);
static inline void *qo_address_of(qo_tensor *result) {
  return (void *)qo_elements_for(result, result);
}
// Bytes that a launch reads, for as long as it can be replayed.
const void *qo_keep_for(const qo_tensor *result, const void *bytes, size_t size);
// Like qo_buffer_take() and qo_buffer_return(), for memory that only launches write.
void *qo_buffer_take_for(const qo_tensor *result, int64_t bytes);
void qo_buffer_return_for(const qo_tensor *result, void *data, int64_t bytes);
// Like qo_parallel_for(). All that `context` points to must have come from the functions above.
void qo_launch(const qo_tensor *result, int64_t threads, int64_t count, qo_task task,
               const void *context, size_t context_size);

#endif
