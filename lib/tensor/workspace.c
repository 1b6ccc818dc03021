// The memory and the lifetimes of tensors.
#include "lib/support/processors.h"
#include "lib/tensor/node.h"
#include "lib/tensor/parallel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// A recycled buffer would hide overruns and stale pointers from the sanitizer.
#ifdef QO_SANITIZE
enum { RECYCLES = false };
#else
enum { RECYCLES = true };
#endif

enum { HUGE_PAGE = 2 << 20 };

//===--- Buffers ------------------------------------------------------------------------------===//

int64_t qo_size_class(int64_t *bytes) {
  int64_t last = QO_MAX(*bytes, QO_CACHE_LINE) - 1;
  int shift = 61 - __builtin_clzll((uint64_t)last);
  *bytes = ((last >> shift) + 1) << shift;
  return 4 * (int64_t)shift + ((last >> shift) & 3);
}

void *qo_buffer_take(qo_workspace *ws, int64_t bytes) {
  int64_t rounded = bytes;
  void **list = &ws->free_buffers[qo_size_class(&rounded)], *buffer = *list;
  ws->used_bytes += bytes;
  ws->peak_bytes = QO_MAX(ws->peak_bytes, ws->used_bytes);
  if (buffer) {
    *list = *(void **)buffer;
    return buffer;
  }
  // Huge pages save most of the page faults of a first run, and TLB misses in every run.
  size_t size = (size_t)(RECYCLES ? rounded : bytes);
  size_t alignment = size >= HUGE_PAGE ? HUGE_PAGE : QO_CACHE_LINE;
  if (posix_memalign(&buffer, alignment, size) != 0) {
    qo_workspace_trim(ws);
    if (posix_memalign(&buffer, alignment, size) != 0) {
      ws->used_bytes -= bytes;
      return qo_refuse(ws, "out of memory for a tensor of %" PRId64 " bytes", bytes);
    }
  }
  if (size >= HUGE_PAGE) madvise(buffer, size - size % HUGE_PAGE, MADV_HUGEPAGE);
  return buffer;
}

void qo_buffer_return(qo_workspace *ws, void *buffer, int64_t bytes) {
  if (!buffer) return;
  ws->used_bytes -= bytes;
  if (!RECYCLES) {
    free(buffer);
    return;
  }
  void **list = &ws->free_buffers[qo_size_class(&bytes)];
  *(void **)buffer = *list;
  *list = buffer;
}

void qo_workspace_trim(qo_workspace *ws) {
  for (int64_t i = 0; i < QO_COUNT(ws->free_buffers); ++i) {
    while (ws->free_buffers[i]) {
      void *buffer = ws->free_buffers[i];
      ws->free_buffers[i] = *(void **)buffer;
      free(buffer);
    }
  }
}

//===--- Nodes --------------------------------------------------------------------------------===//

static void add_to_scope(qo_node *node) {
  ++node->scopes;
  QO_PUSH(&node->ws->arena, &node->ws->scoped, node);
}

static bool check_size(qo_workspace *ws, qo_dtype dtype, const qo_dims *shape) {
  if (shape->count > QO_MAX_RANK)
    return qo_refuse(ws, "a tensor cannot have more than %d axes", QO_MAX_RANK);
  int64_t bytes = qo_dtype_size(dtype);
  for (int64_t i = 0; i < shape->count; ++i) {
    if (shape->at[i] < 0)
      return qo_refuse(ws, "a tensor cannot have the shape %s", qo_dims_format(*shape).text);
    if (__builtin_mul_overflow(bytes, QO_MAX(shape->at[i], 1), &bytes)) bytes = INT64_MAX;
  }
  if (bytes <= ws->max_tensor_bytes) return true;
  return qo_refuse(ws,
                   "%s is larger than the limit of %" PRId64 " bytes, which --max-tensor-bytes "
                   "raises",
                   qo_tensor_format_type(&(qo_tensor){.dtype = dtype, .shape = *shape}).text,
                   ws->max_tensor_bytes);
}

qo_node *qo_node_create(qo_workspace *ws, qo_node_kind kind, qo_dtype dtype, const qo_dims *shape) {
  if (!check_size(ws, dtype, shape)) return NULL;
  qo_node *node = ws->free_nodes;
  if (node) {
    ws->free_nodes = node->next_free;
  } else {
    node = QO_NEW(&ws->arena, qo_node, 1);
    QO_PUSH(&ws->arena, &ws->nodes, node);
  }
  *node = (qo_node){.tensor = {.dtype = dtype, .count = 1}, .ws = ws, .kind = kind, .pending = 1};
  node->account = ws->account;
  node->tensor.shape.count = shape->count;
  for (int64_t i = 0; i < shape->count; ++i)
    node->tensor.count *= node->tensor.shape.at[i] = shape->at[i];
  add_to_scope(node);
  return node;
}

bool qo_node_allocate(qo_node *node) {
  int64_t bytes = qo_tensor_bytes(&node->tensor);
  bool is_small = bytes <= (int64_t)sizeof node->small && !node->is_recorded;
  node->data = is_small ? node->small : qo_buffer_take_for(&node->tensor, bytes);
  if (node->data && !is_small) node->owned_bytes = QO_MAX(bytes, 1);
  return node->data != NULL;
}

void qo_node_set_input(qo_node *node, int64_t index, qo_tensor *input) {
  node->inputs[index] = qo_node_of(qo_tensor_retain(input));
  node->is_recorded |= node->inputs[index]->is_recorded;
  if (node->kind == QO_NODE_MAP || node->kind == QO_NODE_PADDED)
    node->pending += qo_node_pending(node->inputs[index]);
}

static void free_if_unused(qo_node *node);

static void let_go(qo_node *node) {
  if (!node) return;
  --node->holders;
  free_if_unused(node);
}

void qo_node_finish(qo_node *node) {
  if (node->is_idle) --node->inputs[0]->idle_holders;
  node->is_idle = false;
  for (int64_t i = 0; i < QO_MAX_INPUTS; ++i) {
    let_go(node->inputs[i]);
    node->inputs[i] = NULL;
  }
  free(node->state);
  node->state = NULL;
  node->kind = QO_NODE_READY;
  node->pending = 1;
}

// Frees what belongs to `node` alone, and leaves other nodes as they are.
static void free_memory(qo_node *node) {
  while (node->memos) {
    qo_memo *memo = node->memos;
    node->memos = memo->next;
    if (memo->destroy) memo->destroy(memo->state);
    free(memo);
  }
  free(node->state);
  if (node->owned_bytes) qo_buffer_return_for(&node->tensor, node->data, node->owned_bytes);
}

static void free_if_unused(qo_node *node) {
  if (node->holders || node->scopes) return;
  qo_node_finish(node);
  if (node->tensor.dtype == QO_TUPLE && node->data)
    for (int64_t i = 0; i < node->tensor.count; ++i) let_go(((qo_node **)node->data)[i]);
  for (qo_memo *memo = node->memos; memo; memo = memo->next) let_go(qo_node_of(memo->tensor));
  free_memory(node);
  node->kind = QO_NODE_FREE;
  node->next_free = node->ws->free_nodes;
  node->ws->free_nodes = node;
}

static bool has_key(const qo_memo *memo, const qo_dims *key, int64_t key_count) {
  if (memo->key_count != key_count) return false;
  for (int64_t i = 0; i < key_count; ++i)
    if (!qo_dims_equal(memo->key[i], key[i])) return false;
  return true;
}

qo_memo *qo_memo_find(qo_tensor *owner, const qo_dims *key, int64_t key_count) {
  qo_memo *memo = qo_node_base(qo_node_of(owner))->memos;
  while (memo && !has_key(memo, key, key_count)) memo = memo->next;
  return memo;
}

qo_memo *qo_memo_add(qo_tensor *owner, const qo_dims *key, int64_t key_count) {
  qo_node *node = qo_node_base(qo_node_of(owner));
  size_t key_size = (size_t)key_count * sizeof *key;
  qo_memo *memo = qo_alloc(1, sizeof *memo + key_size);
  memo->next = node->memos;
  memo->key_count = key_count;
  memcpy(memo->key, key, key_size);
  node->memos = memo;
  return memo;
}

//===--- Lifetimes ----------------------------------------------------------------------------===//

qo_scope qo_scope_begin(qo_workspace *ws) { return (qo_scope){ws->scoped.count}; }

void qo_scope_end(qo_workspace *ws, qo_scope scope) {
  while (ws->scoped.count > scope.mark) {
    qo_node *node = ws->scoped.at[--ws->scoped.count];
    --node->scopes;
    free_if_unused(node);
  }
}

void qo_scope_keep(qo_workspace *ws, qo_scope scope, int64_t count, qo_tensor *const *tensors) {
  for (int64_t i = 0; i < count; ++i) qo_tensor_retain(tensors[i]);
  qo_scope_end(ws, scope);
  for (int64_t i = 0; i < count; ++i) qo_tensor_release(tensors[i]);
}

qo_tensor *qo_tensor_retain(qo_tensor *tensor) {
  if (tensor) ++qo_node_of(tensor)->holders;
  return tensor;
}

void qo_tensor_release(qo_tensor *tensor) {
  if (!tensor) return;
  add_to_scope(qo_node_of(tensor));
  --qo_node_of(tensor)->holders;
}

//===--- Workspaces ---------------------------------------------------------------------------===//

qo_workspace *qo_workspace_create(void) {
  qo_workspace *ws = qo_alloc(1, sizeof *ws);
  ws->threads = 1;
  ws->isa = qo_best_isa();
  ws->max_tensor_bytes = QO_DEFAULT_MAX_TENSOR_BYTES;
  return ws;
}

void qo_workspace_destroy(qo_workspace *ws) {
  if (!ws) return;
  qo_pool_destroy(ws->pool);
  for (int64_t i = 0; i < QO_MAX_THREADS; ++i) free(ws->scratch[i]);
  for (int64_t i = 0; i < ws->nodes.count; ++i)
    if (ws->nodes.at[i]->kind != QO_NODE_FREE) free_memory(ws->nodes.at[i]);
  qo_workspace_trim(ws);
  qo_arena_clear(&ws->arena);
  free(ws);
}

void qo_workspace_set_threads(qo_workspace *ws, int64_t threads) {
  if (threads <= 0) threads = qo_processor_count();
  ws->threads = QO_MIN(threads, QO_MAX_THREADS);
}

void qo_workspace_set_max_tensor_bytes(qo_workspace *ws, int64_t bytes) {
  // No machine has more, and kernels count on sums of a few sizes not to overflow.
  ws->max_tensor_bytes = QO_MIN(bytes, INT64_C(1) << 56);
}

const char *qo_workspace_error(const qo_workspace *ws) {
  return ws->has_failed ? ws->error.message : NULL;
}

void qo_workspace_clear_error(qo_workspace *ws) { ws->has_failed = false; }

qo_tensor *qo_refuse(qo_workspace *ws, const char *format, ...) {
  if (ws->has_failed) return NULL;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(ws->error.message, sizeof ws->error.message, format, arguments);
  va_end(arguments);
  ws->has_failed = true;
  return NULL;
}
