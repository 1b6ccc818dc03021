// Dense row-major tensors, and the workspace that owns them. Knows nothing of MLIR.
//
// Whatever makes a tensor returns NULL on failure and records why in the workspace. Given a NULL
// tensor it returns NULL, so a formula needs only one check, at its end:
//
//   qo_tensor *y = qo_add(ws, qo_multiply(ws, x, scale), offset);
//   if (!y) return qo_fail(error, "%s", qo_workspace_error(ws));
//
// Tensors never change once they have been used. Large ones are computed only when they are read,
// so that a chain of elementwise kernels runs as one pass over memory, inside the convolution or
// product that it starts from. The results are the same, bit for bit, as if each ran alone.
#ifndef QO_TENSOR_H
#define QO_TENSOR_H

#include "quant-opt/dims.h"

QO_BEGIN_C

//===--- Element types ------------------------------------------------------------------------===//

// Types of fewer than 8 bits take a byte each: 0 or 1 for QO_I1, else extended to int8_t or
// uint8_t.
typedef enum {
  QO_I1,
  QO_I2,
  QO_I4,
  QO_I8,
  QO_I16,
  QO_I32,
  QO_I64,
  QO_U2,
  QO_U4,
  QO_U8,
  QO_U16,
  QO_U32,
  QO_U64,
  QO_F16,
  QO_BF16,
  QO_F32,
  QO_F64,
  QO_F4E2M1FN, // In the low bits of a byte.
  QO_F8E3M4,
  QO_F8E4M3,
  QO_F8E4M3B11FNUZ,
  QO_F8E4M3FN,
  QO_F8E4M3FNUZ,
  QO_F8E5M2,
  QO_F8E5M2FNUZ,
  QO_F8E8M0FNU,
  QO_COMPLEX_F32, // The real part, and then the imaginary one.
  QO_COMPLEX_F64,
  QO_TUPLE, // Holds other tensors, and no elements. Kernels refuse it.
} qo_dtype;

// As MLIR spells it: "i8", "ui8", "bf16".
const char *qo_dtype_name(qo_dtype dtype);
__attribute__((const)) int64_t qo_dtype_bits(qo_dtype dtype);
// Bytes per element.
int64_t qo_dtype_size(qo_dtype dtype);
bool qo_dtype_is_float(qo_dtype dtype);
bool qo_dtype_is_complex(qo_dtype dtype); // These are no floats.
// QO_I1 is none of these three.
bool qo_dtype_is_integer(qo_dtype dtype);
bool qo_dtype_is_signed(qo_dtype dtype);
bool qo_dtype_is_unsigned(qo_dtype dtype);
// False if there is no integer type of that width. One bit gives QO_I1.
bool qo_dtype_of_integer(int64_t bits, bool is_signed, qo_dtype *out_dtype);

//===--- Workspaces ---------------------------------------------------------------------------===//

// Owns tensors and recycles their memory. It and its tensors belong to one thread at a time, and
// all operands of a kernel come from the workspace that it is given.
typedef struct qo_workspace qo_workspace;

#define QO_DEFAULT_MAX_TENSOR_BYTES (INT64_C(4) << 30)

// Starts with one thread and QO_DEFAULT_MAX_TENSOR_BYTES.
qo_workspace *qo_workspace_create(void);
// Frees every tensor of `ws`, retained or not. Accepts NULL.
void qo_workspace_destroy(qo_workspace *ws);
// How many threads a large kernel may use. 0 stands for all processors.
void qo_workspace_set_threads(qo_workspace *ws, int64_t threads);
// A larger tensor is refused before any memory is taken.
void qo_workspace_set_max_tensor_bytes(qo_workspace *ws, int64_t bytes);

// The first failure since the error was last cleared, or NULL.
const char *qo_workspace_error(const qo_workspace *ws);
void qo_workspace_clear_error(qo_workspace *ws);

//===--- Tensors ------------------------------------------------------------------------------===//

// Read the fields, but never set them or copy the struct: the workspace keeps more behind it.
typedef struct {
  qo_dtype dtype;
  int64_t count; // Of elements.
  qo_dims shape;
} qo_tensor;

// Records a failure, unless one is recorded already, and returns NULL.
qo_tensor *qo_refuse(qo_workspace *ws, const char *format, ...) QO_PRINTF(2);

// Not initialized: fill qo_tensor_data() before the tensor is used.
qo_tensor *qo_tensor_new(qo_workspace *ws, qo_dtype dtype, qo_dims shape);
qo_tensor *qo_tensor_copy(qo_workspace *ws, qo_dtype dtype, qo_dims shape, const void *elements);
// No copy, unless `elements` is misaligned. They must stay unchanged for as long as this tensor or
// one computed from it is in use.
qo_tensor *qo_tensor_borrow(qo_workspace *ws, qo_dtype dtype, qo_dims shape, const void *elements);
// These convert the values as qo_convert() does.
qo_tensor *qo_tensor_from_doubles(qo_workspace *ws, qo_dtype dtype, qo_dims shape,
                                  const double *values);
qo_tensor *qo_tensor_from_dims(qo_workspace *ws, qo_dtype dtype, qo_dims values); // Of rank 1.
qo_tensor *qo_scalar(qo_workspace *ws, qo_dtype dtype, double value);
qo_tensor *qo_scalar_int(qo_workspace *ws, qo_dtype dtype, int64_t value);
// A scalar with the element type of `like`.
qo_tensor *qo_scalar_like(qo_workspace *ws, qo_tensor *like, double value);

// Computes the elements now, if that is still to be done. Returns `tensor`, or NULL without memory.
qo_tensor *qo_compute(qo_workspace *ws, qo_tensor *tensor);
// The elements, borrowed from `tensor`. Write only to those of qo_tensor_new(). Without memory to
// compute them the process exits with status 1: call qo_compute() first to be refused gently.
void *qo_tensor_data(qo_tensor *tensor);
int64_t qo_tensor_bytes(const qo_tensor *tensor);
// One element, by its row-major index in [0, count), converted. For a few elements: to read them
// all, use qo_convert() and qo_tensor_data(). Of a complex number, the first two give the real
// part.
double qo_tensor_double(qo_tensor *tensor, int64_t index);
int64_t qo_tensor_int(qo_tensor *tensor, int64_t index);
double qo_tensor_imaginary(qo_tensor *tensor, int64_t index);
// All elements of a short integer tensor, such as a shape or a list of axes. Refuses any other.
bool qo_tensor_to_dims(qo_workspace *ws, qo_tensor *tensor, qo_dims *out_values);

// For messages, until the end of the expression.
typedef struct {
  char text[sizeof(qo_dims_text) + 16];
} qo_tensor_text;
// "tensor<2x3xf32>"
qo_tensor_text qo_tensor_format_type(const qo_tensor *tensor);
// With as many digits as tell the value from its neighbours: "0.1", "-3", "true", "(1,-2)".
qo_tensor_text qo_tensor_format_element(qo_tensor *tensor, int64_t index);
// The coordinates of a row-major index.
qo_dims qo_tensor_coordinates(const qo_tensor *tensor, int64_t index);

// A token is a tuple of nothing.
qo_tensor *qo_tuple(qo_workspace *ws, int64_t count, qo_tensor *const *elements);
int64_t qo_tuple_size(const qo_tensor *tuple);
qo_tensor *qo_tuple_element(qo_workspace *ws, qo_tensor *tuple, int64_t index);

//===--- Lifetimes ----------------------------------------------------------------------------===//

// A tensor lives until the scope that it was made in ends, or else as long as its workspace. Only
// code that loops needs scopes:
//
//   qo_scope scope = qo_scope_begin(ws);
//   for (...) {
//     sum = qo_add(ws, sum, ...);
//     qo_scope_keep(ws, scope, 1, &sum);
//   }
typedef struct {
  int64_t mark;
} qo_scope;

qo_scope qo_scope_begin(qo_workspace *ws);
// Frees what was made since `scope` began. The scope can be ended again later.
void qo_scope_end(qo_workspace *ws, qo_scope scope);
// The same, but `tensors`, any of which may be NULL, live on as if they had just been made.
void qo_scope_keep(qo_workspace *ws, qo_scope scope, int64_t count, qo_tensor *const *tensors);

// Keeps a tensor beyond its scope, and returns it. Both accept NULL.
qo_tensor *qo_tensor_retain(qo_tensor *tensor);
// Undoes one qo_tensor_retain(). The tensor lives at least until the current scope ends.
void qo_tensor_release(qo_tensor *tensor);

QO_END_C
#endif
