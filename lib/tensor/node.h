// What stands behind a qo_tensor: its memory, or the recipe for elements that are not computed yet.
#ifndef QO_LIB_TENSOR_NODE_H
#define QO_LIB_TENSOR_NODE_H

#include "lib/tensor/account.h"
#include "lib/tensor/range.h"
#include "lib/tensor/recording.h"
#include "quant-opt/kernels.h"

#include <inttypes.h>
#include <stdalign.h>

enum {
  QO_MAX_INPUTS = 3,
  QO_MAX_PENDING = 60, // Maps in the tree of one recipe. It bounds the recursion over them.
  QO_MAX_THREADS = 64,
  QO_CACHE_LINE = 64,
  QO_SIZE_CLASSES = 4 * 64,
};

// Computes `count` elements from as many of each input. `out` may be one of the inputs if their
// elements are of one size.
typedef void (*qo_loop)(void *out, const void *const *in, int64_t count, int64_t parameter);

// Names the loops that can be fused: with each other, and into the registers of a product (tail.h).
// Their addresses would not do, since a loop with a version for each processor has several.
typedef enum {
  QO_LANE_NONE,
  QO_LANE_KEEP, // A widening: lanes have 32 bits, and hold narrower integers with their sign
                // extended.
  QO_LANE_ADD_F32,
  QO_LANE_SUBTRACT_F32,
  QO_LANE_MULTIPLY_F32,
  QO_LANE_DIVIDE_F32,
  QO_LANE_AT_LEAST_F32,
  QO_LANE_AT_MOST_F32,
  QO_LANE_NEGATE_F32,
  QO_LANE_ROUND_F32,
  QO_LANE_FLOOR_F32,
  QO_LANE_ADD_I32,
  QO_LANE_SUBTRACT_I32,
  QO_LANE_MULTIPLY_I32,
  QO_LANE_MULTIPLY_HIGH_I32, // The upper half of the 64-bit product.
  QO_LANE_SHIFT_RIGHT_I32,   // With the sign, by less than 32.
  QO_LANE_APPLY_MULTIPLIER,  // qo_apply_multipliers(), the only one with three operands.
  QO_LANE_MAXIMUM_I32,
  QO_LANE_MINIMUM_I32,
  QO_LANE_I32_TO_F32,
  QO_LANE_F32_TO_I32,
  QO_LANE_WHOLE_TO_I32,  // Of floats that have a range (range.h).
  QO_LANE_F32_TO_NARROW, // Saturates to the range of the type in `parameter`.
  QO_LANE_WRAP_8,
  QO_LANE_WRAP_16,
  QO_LANE_LOW_BYTE,

  // Only a tail has these.
  QO_LANE_ROUND_TO_NARROW,
  QO_LANE_CLAMP_F32,
  QO_LANE_CLAMP_I32, // clamp(x + offset, low, high) + shift
  QO_LANE_RESCALE,   // (float)(x + bias) * scale + offset, of which only `scale` must be there.
  QO_LANE_SAVE,
  QO_LANE_LOAD,         // The second operand.
  QO_LANE_READ,         // A tensor of the result's shape.
  QO_LANE_READ_AND_ADD, // In f32.
  QO_LANE_WRITE,
} qo_lane_op;

typedef struct {
  qo_loop loop;
  qo_lane_op lane;
  int64_t parameter;
} qo_elementwise;

typedef struct qo_node qo_node;
typedef struct qo_program qo_program;
typedef struct qo_sink qo_sink; // tail.h

// Computes all elements of `node` and hands them to `sink`, in pieces and in any order. They go
// into `result`.
typedef bool (*qo_producer)(qo_node *node, const qo_tensor *result, const qo_sink *sink);

typedef enum {
  QO_NODE_FREE,
  QO_NODE_READY,     // `data` holds the elements.
  QO_NODE_VIEW,      // The bytes of inputs[0], which is no view.
  QO_NODE_BROADCAST, // Of inputs[0], which has the same rank and is computed.
  QO_NODE_MAP,       // `map` over `inputs`, which all have this node's count.
  QO_NODE_PADDED,    // inputs[0] within copies of the scalar inputs[1]. `state` is a qo_window.
  QO_NODE_PRODUCT,   // What `produce` makes of `inputs` and `state`.
} qo_node_kind;

struct qo_node {
  qo_tensor tensor;
  qo_workspace *ws;
  qo_node_kind kind;
  void *data;
  int64_t owned_bytes; // Of `data`, if it came from qo_buffer_take().
  alignas(8) char small[16];

  int64_t holders;      // Other nodes and qo_tensor_retain().
  int64_t idle_holders; // Those of them that will probably never ask for the elements.
  int64_t scopes;       // Entries in the workspace's stack of scopes.

  qo_node *inputs[QO_MAX_INPUTS];
  int64_t pending; // The size of the recipe when it was made.
  bool is_idle;    // Whether this node is among the idle holders of inputs[0].
  qo_elementwise map;
  qo_producer produce;
  qo_account *account;
  void *state; // Freed with the recipe.
  bool takes_tail;
  int32_t visits; // By holders within the recipe that is being surveyed; else 0.

  qo_int_range range;
  enum { QO_RANGE_UNKNOWN, QO_RANGE_PROMISED, QO_RANGE_MEASURED } range_is;
  bool is_constant; // The executor will pass this very tensor again in its next run.
  bool is_recorded; // See recording.h.
  struct qo_memo *memos;
  qo_node *next_free;
};

// The instruction sets that products have kernels for, the fastest last.
typedef enum { QO_ISA_PORTABLE, QO_ISA_AVX2, QO_ISA_AVX_VNNI, QO_ISA_AVX512 } qo_isa;
qo_isa qo_best_isa(void);

struct qo_workspace {
  qo_arena arena;
  QO_LIST(qo_node *) nodes, scoped;
  qo_node *free_nodes;
  void *free_buffers[QO_SIZE_CLASSES]; // Linked lists, by size class.
  int64_t used_bytes, peak_bytes;      // Of the buffers that are taken.
  int64_t threads, max_tensor_bytes;
  qo_isa isa; // The processor's best. Tests lower it.
  qo_pool *pool;
  char *scratch[QO_MAX_THREADS];
  int64_t scratch_bytes[QO_MAX_THREADS];
  qo_recording *recording; // The one that has begun, or NULL.
  qo_account *account;     // The open one, or NULL.
  int64_t account_opened_at;
  bool has_failed;
  qo_error error;
};

static inline qo_node *qo_node_of(qo_tensor *tensor) { return (qo_node *)tensor; }
// The node that has, or will have, the bytes of `node`.
static inline qo_node *qo_node_base(qo_node *node) {
  return node->kind == QO_NODE_VIEW ? node->inputs[0] : node;
}
// How many maps and paddings wait in the tree of `node`, at most.
static inline int64_t qo_node_pending(qo_node *node) {
  node = qo_node_base(node);
  return node->kind == QO_NODE_MAP || node->kind == QO_NODE_PADDED ? node->pending : 0;
}
static inline char *qo_element_at(const void *data, int64_t index, int64_t size) {
  return (char *)data + index * size;
}
static inline void *qo_align_to_line(char *address) {
  return address + -(uintptr_t)address % QO_CACHE_LINE;
}

//===--- workspace.c --------------------------------------------------------------------------===//

// There are four classes to each power of two. Rounds *bytes up to the size of its class.
int64_t qo_size_class(int64_t *bytes);
// Aligned for vectors. Refuses and returns NULL without memory.
void *qo_buffer_take(qo_workspace *ws, int64_t bytes);
void qo_buffer_return(qo_workspace *ws, void *buffer, int64_t bytes);
// Gives the memory that waits to be recycled back to the system.
void qo_workspace_trim(qo_workspace *ws);

// A node without elements, in the current scope. Refuses a shape that is invalid or too large; an
// empty axis counts as 1 for that, so arithmetic on a node's sizes never overflows.
qo_node *qo_node_create(qo_workspace *ws, qo_node_kind kind, qo_dtype dtype, const qo_dims *shape);
bool qo_node_allocate(qo_node *node);
void qo_node_set_input(qo_node *node, int64_t index, qo_tensor *input);
// Forgets the recipe of a node whose `data` has been filled.
void qo_node_finish(qo_node *node);

// Something derived from a tensor's elements, such as packed weights, which dies with them.
typedef struct qo_memo {
  qo_tensor *tensor; // Retained. May be NULL.
  void *state;
  void (*destroy)(void *state);
  struct qo_memo *next;
  int64_t key_count;
  qo_dims key[];
} qo_memo;

qo_memo *qo_memo_find(qo_tensor *owner, const qo_dims *key, int64_t key_count);
qo_memo *qo_memo_add(qo_tensor *owner, const qo_dims *key, int64_t key_count);

//===--- deferred.c ---------------------------------------------------------------------------===//

// `map` over inputs that broadcast as in NumPy.
qo_tensor *qo_map_loop(qo_workspace *ws, qo_elementwise map, qo_dtype dtype, int64_t count,
                       qo_tensor *const *inputs);
// The same bytes under another type whose elements have the same size.
qo_tensor *qo_reinterpret(qo_workspace *ws, qo_tensor *x, qo_dtype dtype);
// What `x` is a broadcast of, or else `x`.
qo_tensor *qo_unbroadcast(qo_tensor *x);

//===--- movement.c ---------------------------------------------------------------------------===//

// What a QO_NODE_PADDED surrounds, for a caller that deals with the padding itself.
qo_tensor *qo_unpad(qo_node *padded);
// Writes the elements of a QO_NODE_PADDED to `whole`.
bool qo_write_padded(const qo_node *padded, qo_tensor *whole);

//===--- program.c ----------------------------------------------------------------------------===//

// Like qo_compute(), but a constant that is still a recipe stays one. For weights that are read
// once, to be packed.
qo_tensor *qo_compute_aside(qo_workspace *ws, qo_tensor *x);
// Runs what follows a product on its elements [start, start + count). May be called on any thread.
void qo_program_feed(const qo_program *program, const void *elements, int64_t start, int64_t count);

//===--- recording.c --------------------------------------------------------------------------===//

// The elements, or NULL if `x` is NULL or there is no memory for them.
const void *qo_elements(qo_tensor *x);

//===--- checks.c -----------------------------------------------------------------------------===//
// Each refuses and returns false unless its condition holds. `what` names the kernel or argument.

// Also false, without refusing, for NULL.
bool qo_require_tensor(qo_workspace *ws, const qo_tensor *x);
bool qo_require_same_dtype(qo_workspace *ws, const qo_tensor *a, const qo_tensor *b);
bool qo_require_float(qo_workspace *ws, const qo_tensor *x, const char *what);
bool qo_require_integer(qo_workspace *ws, const qo_tensor *x, const char *what);
bool qo_require_one_element(qo_workspace *ws, const qo_tensor *x, const char *what);
bool qo_require_axis(qo_workspace *ws, const qo_tensor *x, int64_t axis);
bool qo_require_axes(qo_workspace *ws, const qo_tensor *x, qo_dims axes);
// `values` has `count` entries, none below `lowest` or so large that sums of them could overflow.
bool qo_require_list(qo_workspace *ws, qo_dims values, int64_t count, int64_t lowest,
                     const char *what);

// For qo_require_list().
#define QO_ANY_SIGN (-(INT64_C(1) << 60))

#endif
