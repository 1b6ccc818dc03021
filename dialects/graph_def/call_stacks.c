#include "dialects/graph_def/call_stacks.h"

#include "lib/ir/source_line.h"

// Each frame nests its callers in a location.
enum { MAX_FRAMES = 64 };

typedef Qo__GraphDebugInfo__Frame frame;

typedef struct {
  const char *name;
  bool is_framework;
} source_file;

typedef struct {
  qo_builder *b;
  source_file *files;
  int64_t file_count;
  qo_map frames, stacks; // By their ids.
} reader;

static const void *id_key(const reader *r, uint64_t id) {
  return qo_intern(r->b->context, (MlirStringRef){(const char *)&id, sizeof id});
}

// Frames that are listed in place start with the innermost, and those by id with the outermost.
// Writers differ, so the top of the script has the last word.
static bool starts_outside(const Qo__GraphDebugInfo__Trace *trace, const frame *first,
                           const frame *last) {
  bool first_is_top = qo_str_eq(first->func, "<module>");
  if (first_is_top != qo_str_eq(last->func, "<module>")) return first_is_top;
  return !trace->n_file_line_cols;
}

// The user's own frames, or all if there are none of those.
static MlirLocation stack_of(reader *r, const Qo__GraphDebugInfo__Trace *trace) {
  if (!trace) return (MlirLocation){0};
  QO_LIST(const frame *) all = {0}, own = {0};
  size_t count = trace->n_file_line_cols ? trace->n_file_line_cols : trace->n_frame_id;
  for (size_t i = 0; i < count; ++i) {
    const frame *f = trace->n_file_line_cols
                         ? trace->file_line_cols[i]
                         : qo_map_get(&r->frames, id_key(r, trace->frame_id[i]));
    if (!f || f->file_index < 0 || f->file_index >= r->file_count) continue;
    QO_PUSH(r->b->arena, &all, f);
    if (!r->files[f->file_index].is_framework) QO_PUSH(r->b->arena, &own, f);
  }
  if (!all.at) return (MlirLocation){0};
  bool is_reversed = starts_outside(trace, all.at[0], all.at[all.count - 1]);
  if (!own.at) own = all;
  MlirLocation stack = {0};
  for (int64_t depth = QO_MIN(own.count, MAX_FRAMES) - 1; depth >= 0; --depth) {
    const frame *f = own.at[is_reversed ? own.count - 1 - depth : depth];
    // Without a column, a diagnostic does not open the file that the model names.
    MlirLocation here = mlirLocationFileLineColGet(
        r->b->context, qo_ref(r->files[f->file_index].name), (unsigned)QO_MAX(f->line, 0), 0);
    stack = QO_IS_NULL(stack) ? here : mlirLocationCallSiteGet(here, stack);
  }
  return stack;
}

static void set_stack(qo_builder *b, qo_call_stacks *stacks, const char *key, const void *stack) {
  MlirStringRef name = qo_ref(key);
  if (qo_str_ends_with(key, "@")) --name.length;
  if (stack) qo_map_set(b->arena, &stacks->by_key, qo_intern(b->context, name), (void *)stack);
}

void qo_call_stacks_add(qo_builder *b, qo_call_stacks *stacks, const Qo__GraphDebugInfo *info) {
  reader r = {b, QO_NEW(b->arena, source_file, (int64_t)info->n_files), (int64_t)info->n_files};
  for (size_t i = 0; i < info->n_files; ++i)
    r.files[i] = (source_file){info->files[i], qo_is_framework_file(info->files[i])};
  for (size_t i = 0; i < info->n_frames_by_id; ++i)
    qo_map_set(b->arena, &r.frames, id_key(&r, info->frames_by_id[i]->key),
               info->frames_by_id[i]->value);
  for (size_t i = 0; i < info->n_traces_by_id; ++i)
    qo_map_set(b->arena, &r.stacks, id_key(&r, info->traces_by_id[i]->key),
               (void *)stack_of(&r, info->traces_by_id[i]->value).ptr);
  for (size_t i = 0; i < info->n_traces; ++i)
    set_stack(b, stacks, info->traces[i]->key, stack_of(&r, info->traces[i]->value).ptr);
  for (size_t i = 0; i < info->n_name_to_trace_id; ++i)
    set_stack(b, stacks, info->name_to_trace_id[i]->key,
              qo_map_get(&r.stacks, id_key(&r, info->name_to_trace_id[i]->value)));
}

static MlirLocation find(qo_builder *b, const qo_call_stacks *stacks, const char *function,
                         const char *node) {
  QO_SCRATCH(arena);
  const char *key = *function ? qo_arena_printf(&arena, "%s@%s", node, function) : node;
  return (MlirLocation){qo_map_get(&stacks->by_key, qo_intern(b->context, qo_ref(key)))};
}

MlirLocation qo_call_stack_of(qo_builder *b, const qo_call_stacks *stacks, const char *function,
                              const Qo__NodeDef *node) {
  if (!stacks->by_key.count) return (MlirLocation){0};
  MlirLocation stack = find(b, stacks, function, node->name);
  // Freezing renames nodes, and notes where they were.
  const Qo__NodeDef__Origins *origins = node->experimental_debug_info;
  for (size_t i = 0; QO_IS_NULL(stack) && origins && i < origins->n_original_node_names; ++i)
    stack =
        find(b, stacks, i < origins->n_original_func_names ? origins->original_func_names[i] : "",
             origins->original_node_names[i]);
  return stack;
}
