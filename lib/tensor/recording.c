#include "lib/tensor/recording.h"

#include "lib/tensor/node.h"

#include <stdlib.h>
#include <string.h>

// A computation that needs more spends little of its time on planning, or is a long loop.
enum { MAX_BYTES = 128 << 20 };

typedef struct {
  qo_task task; // Or else `call`.
  bool (*call)(void *context);
  void *context;
  int64_t threads, count;
  qo_account *account;
} entry;

// What a buffer holds while it waits to be taken again.
typedef struct spare {
  struct spare *next;
  int64_t bytes;
} spare;

typedef struct {
  void *data;
  int64_t bytes;
} buffer;

struct qo_recording {
  qo_workspace *ws;
  qo_arena arena;
  QO_LIST(entry) entries;
  QO_LIST(qo_tensor *) kept;
  spare *spares[QO_SIZE_CLASSES];
  QO_LIST(buffer) buffers; // The spares, once it has ended.
  int64_t bytes;           // Of all these.
  bool has_peeked;
};

static qo_workspace *workspace_of(const qo_tensor *x) { return ((const qo_node *)x)->ws; }

bool qo_is_recorded(const qo_tensor *x) { return ((const qo_node *)x)->is_recorded; }

// NULL unless the kernel that writes `result` is to be recorded.
static qo_recording *recording_of(const qo_tensor *result) {
  qo_recording *r = qo_is_recorded(result) ? workspace_of(result)->recording : NULL;
  return r && r->bytes <= MAX_BYTES ? r : NULL;
}

//===--- For kernels --------------------------------------------------------------------------===//

static qo_tensor *new_tensor(qo_workspace *ws, qo_dtype dtype, const qo_dims *shape,
                             bool is_recorded) {
  qo_node *node = qo_node_create(ws, QO_NODE_READY, dtype, shape);
  if (!node) return NULL;
  node->is_recorded = is_recorded;
  return qo_node_allocate(node) ? &node->tensor : NULL;
}

qo_tensor *qo_tensor_new_from(const qo_tensor *source, qo_dtype dtype, qo_dims shape) {
  return source ? new_tensor(workspace_of(source), dtype, &shape, qo_is_recorded(source)) : NULL;
}

const void *qo_elements(qo_tensor *x) {
  if (!x || !qo_compute(workspace_of(x), x)) return NULL;
  if (qo_is_recorded(x)) workspace_of(x)->recording->has_peeked = true;
  return qo_node_base(qo_node_of(x))->data;
}

const void *qo_elements_for(const qo_tensor *result, qo_tensor *x) {
  if (!result || !qo_is_recorded(result)) return qo_elements(x);
  if (!x || !qo_compute(workspace_of(x), x)) return NULL;
  qo_node *base = qo_node_base(qo_node_of(x));
  qo_recording *r = recording_of(result);
  if (r && !base->is_recorded) {
    if (base->scopes && !base->is_constant) r->bytes += base->owned_bytes; // Made in this run.
    qo_recording_retain(r, &base->tensor);
  }
  return base->data;
}

const void *qo_keep_for(const qo_tensor *result, const void *bytes, size_t size) {
  qo_recording *r = recording_of(result);
  if (!r) return bytes;
  r->bytes += (int64_t)size + QO_CACHE_LINE;
  char *room = qo_arena_alloc(&r->arena, 1, size + QO_CACHE_LINE);
  return memcpy(qo_align_to_line(room), bytes, size);
}

void *qo_buffer_take_for(const qo_tensor *result, int64_t bytes) {
  qo_workspace *ws = workspace_of(result);
  if (!qo_is_recorded(result)) return qo_buffer_take(ws, bytes);
  spare **list = &ws->recording->spares[qo_size_class(&bytes)], *taken = *list;
  if (taken) {
    *list = taken->next;
    return taken;
  }
  ws->recording->bytes += bytes;
  return qo_buffer_take(ws, bytes);
}

void qo_buffer_return_for(const qo_tensor *result, void *data, int64_t bytes) {
  qo_workspace *ws = workspace_of(result);
  if (!data || !qo_is_recorded(result)) {
    qo_buffer_return(ws, data, bytes);
    return;
  }
  spare **list = &ws->recording->spares[qo_size_class(&bytes)];
  *(spare *)data = (spare){*list, bytes};
  *list = data;
}

void qo_launch(const qo_tensor *result, int64_t threads, int64_t count, qo_task task,
               const void *context, size_t context_size) {
  qo_workspace *ws = workspace_of(result);
  qo_recording *r = recording_of(result);
  if (r) {
    void *kept = (void *)qo_keep_for(result, context, context_size);
    QO_PUSH(&r->arena, &r->entries, (entry){task, NULL, kept, threads, count, ws->account});
  }
  qo_parallel_for(ws, threads, count, task, context);
}

//===--- A recording's life -------------------------------------------------------------------===//

qo_recording *qo_recording_begin(qo_workspace *ws) {
  if (ws->recording) return NULL;
  ws->recording = qo_alloc(1, sizeof *ws->recording);
  ws->recording->ws = ws;
  return ws->recording;
}

qo_tensor *qo_recording_input(qo_recording *r, qo_tensor *x) {
  const void *elements = qo_elements(x);
  qo_tensor *copy = elements ? new_tensor(r->ws, x->dtype, &x->shape, true) : NULL;
  if (copy) memcpy(qo_address_of(copy), elements, (size_t)qo_tensor_bytes(x));
  return copy;
}

void qo_recording_add_call(qo_recording *r, bool (*call)(void *context), void *context) {
  QO_PUSH(&r->arena, &r->entries,
          (entry){.call = call, .context = context, .account = r->ws->account});
}

void *qo_recording_alloc(qo_recording *r, int64_t count, size_t size) {
  r->bytes += count * (int64_t)size;
  return r->bytes <= MAX_BYTES ? qo_arena_alloc(&r->arena, count, size) : NULL;
}

qo_tensor *qo_recording_retain(qo_recording *r, qo_tensor *x) {
  QO_PUSH(&r->arena, &r->kept, qo_tensor_retain(x));
  return x;
}

bool qo_recording_swap_peeked(qo_recording *r, bool has_peeked) {
  bool had_peeked = r->has_peeked;
  r->has_peeked = has_peeked;
  return had_peeked;
}

bool qo_recording_end(qo_recording *r) {
  bool can_replay = !r->has_peeked && r->bytes <= MAX_BYTES;
  for (int64_t i = 0; i < r->ws->nodes.count; ++i) {
    qo_node *node = r->ws->nodes.at[i];
    can_replay &= node->kind == QO_NODE_FREE || !node->is_recorded;
    node->is_recorded = false;
  }
  for (int64_t i = 0; i < QO_SIZE_CLASSES; ++i)
    for (spare *s = r->spares[i]; s; s = s->next)
      QO_PUSH(&r->arena, &r->buffers, (buffer){s, s->bytes});
  r->ws->recording = NULL;
  return can_replay;
}

bool qo_recording_replay(const qo_recording *r) {
  qo_account *caller = r->ws->account;
  bool succeeded = true;
  for (int64_t i = 0; succeeded && i < r->entries.count; ++i) {
    const entry *e = &r->entries.at[i];
    qo_account_open(r->ws, e->account);
    if (e->task)
      qo_parallel_for(r->ws, e->threads, e->count, e->task, e->context);
    else
      succeeded = e->call(e->context);
  }
  qo_account_open(r->ws, caller);
  return succeeded;
}

void qo_recording_destroy(qo_recording *r) {
  if (!r) return;
  qo_scope scope = qo_scope_begin(r->ws);
  for (int64_t i = 0; i < r->kept.count; ++i) qo_tensor_release(r->kept.at[i]);
  qo_scope_end(r->ws, scope);
  for (int64_t i = 0; i < r->buffers.count; ++i)
    qo_buffer_return(r->ws, r->buffers.at[i].data, r->buffers.at[i].bytes);
  qo_arena_clear(&r->arena);
  free(r);
}
