#include "lib/tensor/onednn.h"

#include "lib/tensor/node.h"
#include "lib/tensor/strided.h"

#include <dlfcn.h>
#include <oneapi/dnnl/dnnl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

//===--- Loading ------------------------------------------------------------------------------===//

// Version 3 made memory descriptors opaque, and dropped the descriptors of operations.
#if DNNL_VERSION_MAJOR >= 3
#define FUNCTIONS_OF_VERSION(X)                                                                    \
  X(memory_desc_create_with_strides)                                                               \
  X(memory_desc_create_with_tag) X(memory_desc_destroy) X(convolution_forward_primitive_desc_create)
typedef dnnl_memory_desc_t layout;
typedef const_dnnl_memory_desc_t layout_ref;
#define REF(description) (description)
#else
#define FUNCTIONS_OF_VERSION(X)                                                                    \
  X(memory_desc_init_by_strides)                                                                   \
  X(memory_desc_init_by_tag) X(dilated_convolution_forward_desc_init) X(primitive_desc_create)
typedef dnnl_memory_desc_t layout;
typedef const dnnl_memory_desc_t *layout_ref;
#define REF(description) (&(description))
#endif

// clang-format off
#define FUNCTIONS(X)                                                                               \
  FUNCTIONS_OF_VERSION(X)                                                                          \
  X(engine_create) X(stream_create) X(stream_wait) X(stream_destroy)                               \
  X(memory_create) X(memory_set_data_handle) X(memory_destroy) X(memory_desc_get_size)             \
  X(primitive_attr_create) X(primitive_attr_set_scratchpad_mode) X(primitive_attr_destroy)         \
  X(primitive_desc_query) X(primitive_desc_query_md) X(primitive_desc_destroy)                     \
  X(reorder_primitive_desc_create) X(primitive_create) X(primitive_execute) X(primitive_destroy)
// clang-format on

#define TEXT(token) #token
#define LIBRARY(major) "libdnnl.so." TEXT(major)

// Written once. Without an engine, the library is missing.
static struct {
#define DECLARE(name) __typeof__(dnnl_##name) *(name);
  FUNCTIONS(DECLARE)
  void (*set_threads)(int count);
  __typeof__(((qo_workspace *)NULL)->openmp_parallel) parallel;
  dnnl_engine_t engine;
} dnnl;

static void load(void) {
  void *library = dlopen(LIBRARY(DNNL_VERSION_MAJOR), RTLD_LAZY);
  if (!library) return;
  bool is_complete = true;
#define FIND(name) is_complete &= (*(void **)&dnnl.name = dlsym(library, "dnnl_" #name)) != NULL;
  FUNCTIONS(FIND)
  *(void **)&dnnl.set_threads = dlsym(library, "omp_set_num_threads");
  *(void **)&dnnl.parallel = dlsym(library, "GOMP_parallel");
  if (!is_complete || dnnl.engine_create(&dnnl.engine, dnnl_cpu, 0) != dnnl_success)
    dnnl.engine = NULL;
}

//===--- When to use it -----------------------------------------------------------------------===//

// Smaller work does not pay for the load. With shallower sums, the panel kernels gain more by
// finishing each tile in the cache than they lose in arithmetic.
enum { MIN_MULTIPLICATIONS = 8 << 20, MIN_DEPTH = 128 };

// Whether the processor has instructions that oneDNN uses, and the panel kernels do not.
static bool has_more_than_panels(qo_isa isa QO_UNUSED) {
#ifdef __x86_64__
  if (isa != QO_ISA_AVX2) return isa == QO_ISA_PORTABLE;
  return __builtin_cpu_supports("avx512f");
#else
  return true;
#endif
}

static bool is_worthwhile(const qo_workspace *ws, const qo_product *p) {
  if (p->batches > 1 || p->sliding.output.count > 3 ||
      !qo_node_base(qo_node_of(p->filter))->is_constant)
    return false;
  const char *choice = getenv("QUANT_OPT_ONEDNN");
  if (choice) return qo_str_eq(choice, "always");
  int64_t depth = p->sliding.taps * p->depth;
  return depth >= MIN_DEPTH && qo_dims_product(p->shape) >= MIN_MULTIPLICATIONS / depth &&
         has_more_than_panels(ws->isa);
}

//===--- Primitives ---------------------------------------------------------------------------===//

enum { SOURCE, WEIGHTS, DESTINATION, SCRATCH, ARGUMENT_COUNT };

// One convolution of one shape, with its packed weights. A memo of the filter.
typedef struct {
  dnnl_primitive_t primitive; // NULL if oneDNN has no fast one.
  dnnl_stream_t stream;
  dnnl_memory_t memory[ARGUMENT_COUNT];
  int64_t scratch_bytes;
} convolution;

static void destroy_convolution(void *state) {
  convolution *c = state;
  for (int i = 0; i < ARGUMENT_COUNT; ++i)
    if (c->memory[i]) dnnl.memory_destroy(c->memory[i]);
  if (c->primitive) dnnl.primitive_destroy(c->primitive);
  if (c->stream) dnnl.stream_destroy(c->stream);
  free(c);
}

// A row-major tensor of `shape`, whose axes oneDNN sees in `order`. With `is_free`, it chooses the
// layout itself.
static bool describe(qo_dims shape, qo_dims order, bool is_free, layout *out_layout) {
  qo_dims sizes = qo_dims_pick(shape, order),
          strides = qo_dims_pick(qo_row_major_strides(shape), order);
  int rank = (int)sizes.count;
#if DNNL_VERSION_MAJOR >= 3
  return !(is_free ? dnnl.memory_desc_create_with_tag(out_layout, rank, sizes.at, dnnl_f32,
                                                      dnnl_format_tag_any)
                   : dnnl.memory_desc_create_with_strides(out_layout, rank, sizes.at, dnnl_f32,
                                                          strides.at));
#else
  return !(
      is_free
          ? dnnl.memory_desc_init_by_tag(out_layout, rank, sizes.at, dnnl_f32, dnnl_format_tag_any)
          : dnnl.memory_desc_init_by_strides(out_layout, rank, sizes.at, dnnl_f32, strides.at));
#endif
}

// `layouts` has the first three arguments. The input is padded already.
static dnnl_primitive_desc_t describe_convolution(layout *layouts, qo_dims strides, qo_dims gaps) {
  dnnl_primitive_attr_t attr;
  dnnl_primitive_desc_t description = NULL;
  dnnl_dims_t no_padding = {0};
  if (dnnl.primitive_attr_create(&attr)) return NULL;
  dnnl.primitive_attr_set_scratchpad_mode(attr, dnnl_scratchpad_mode_user);
#if DNNL_VERSION_MAJOR >= 3
  bool failed = dnnl.convolution_forward_primitive_desc_create(
      &description, dnnl.engine, dnnl_forward_inference, dnnl_convolution_direct, layouts[SOURCE],
      layouts[WEIGHTS], NULL, layouts[DESTINATION], strides.at, gaps.at, no_padding, no_padding,
      attr);
#else
  dnnl_convolution_desc_t operation;
  bool failed = dnnl.dilated_convolution_forward_desc_init(
                    &operation, dnnl_forward_inference, dnnl_convolution_direct, &layouts[SOURCE],
                    &layouts[WEIGHTS], NULL, &layouts[DESTINATION], strides.at, gaps.at, no_padding,
                    no_padding) ||
                dnnl.primitive_desc_create(&description, &operation, attr, dnnl.engine, NULL);
#endif
  dnnl.primitive_attr_destroy(attr);
  return failed ? NULL : description;
}

static bool pack_weights(convolution *c, layout_ref plain, layout_ref packed, const void *weights) {
  dnnl_primitive_desc_t description = NULL;
  dnnl_primitive_t reorder = NULL;
  dnnl_exec_arg_t arguments[] = {{DNNL_ARG_FROM, NULL}, {DNNL_ARG_TO, c->memory[WEIGHTS]}};
  bool failed = dnnl.memory_create(&arguments[0].memory, plain, dnnl.engine, (void *)weights) ||
                dnnl.reorder_primitive_desc_create(&description, plain, dnnl.engine, packed,
                                                   dnnl.engine, NULL) ||
                dnnl.primitive_create(&reorder, description) ||
                dnnl.primitive_execute(reorder, c->stream, 2, arguments) ||
                dnnl.stream_wait(c->stream);
  if (reorder) dnnl.primitive_destroy(reorder);
  if (description) dnnl.primitive_desc_destroy(description);
  if (arguments[0].memory) dnnl.memory_destroy(arguments[0].memory);
  return !failed;
}

static void create_primitive(convolution *c, dnnl_primitive_desc_t description, layout_ref plain,
                             const void *weights) {
  static const dnnl_query_t queries[] = {dnnl_query_src_md, dnnl_query_weights_md,
                                         dnnl_query_dst_md, dnnl_query_scratchpad_md};
  const char *name = "ref";
  dnnl.primitive_desc_query(description, dnnl_query_impl_info_str, 0, (void *)&name);
  if (strstr(name, "ref") || dnnl.stream_create(&c->stream, dnnl.engine, dnnl_stream_default_flags))
    return;
  layout_ref chosen[ARGUMENT_COUNT];
  for (int i = 0; i < ARGUMENT_COUNT; ++i) {
    chosen[i] = dnnl.primitive_desc_query_md(description, queries[i], 0);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    void *handle = i == WEIGHTS ? DNNL_MEMORY_ALLOCATE : DNNL_MEMORY_NONE;
    if (dnnl.memory_create(&c->memory[i], chosen[i], dnnl.engine, handle)) return;
  }
  c->scratch_bytes = (int64_t)dnnl.memory_desc_get_size(chosen[SCRATCH]);
  if (!pack_weights(c, plain, chosen[WEIGHTS], weights) ||
      dnnl.primitive_create(&c->primitive, description))
    c->primitive = NULL;
}

// oneDNN lists axes as image, feature, spatial...; and group, output, input, spatial...
static void build(convolution *c, const qo_product *p, qo_dims input, const void *weights) {
  const qo_window *w = &p->sliding.window;
  qo_dims output = p->shape, window = w->sizes, strides = w->strides, gaps = w->window_dilations;
  for (int64_t axis = 0; axis < gaps.count; ++axis) --gaps.at[axis];
  if (window.count == 0) { // A matrix is an image of one line.
    input = qo_dims_concat(QO_DIMS(1), input);
    output = qo_dims_concat(QO_DIMS(1), output);
    window = strides = QO_DIMS(1);
    gaps = QO_DIMS(0);
  }
  int64_t n = window.count;
  qo_dims order = qo_dims_concat(QO_DIMS(0, n + 1), qo_dims_range(1, n + 1));
  qo_dims kernel = qo_dims_concat(window, QO_DIMS(p->depth, p->groups, p->columns));
  qo_dims kernel_order = qo_dims_concat(QO_DIMS(n + 1, n + 2, n), qo_dims_range(0, n));
  kernel_order = qo_dims_slice(kernel_order, p->groups == 1, kernel_order.count);

  enum { PLAIN_WEIGHTS = DESTINATION + 1 };
  layout layouts[PLAIN_WEIGHTS + 1];
  memset(layouts, 0, sizeof layouts);
  dnnl_primitive_desc_t description = NULL;
  if (describe(input, order, false, &layouts[SOURCE]) &&
      describe(output, order, false, &layouts[DESTINATION]) &&
      describe(kernel, kernel_order, true, &layouts[WEIGHTS]) &&
      describe(kernel, kernel_order, false, &layouts[PLAIN_WEIGHTS]))
    description = describe_convolution(layouts, strides, gaps);
  if (description) {
    create_primitive(c, description, REF(layouts[PLAIN_WEIGHTS]), weights);
    dnnl.primitive_desc_destroy(description);
  }
#if DNNL_VERSION_MAJOR >= 3
  for (int64_t i = 0; i < QO_COUNT(layouts); ++i) dnnl.memory_desc_destroy(layouts[i]);
#endif
}

static const qo_memo *convolution_for(qo_workspace *ws, const qo_product *p, qo_dims input) {
  const qo_window *w = &p->sliding.window;
  qo_dims key[] = {QO_DIMS(p->dtype, p->filter->dtype, p->groups, ws->threads),
                   p->filter->shape,
                   p->filter_order,
                   p->reversed_axes,
                   input,
                   w->strides,
                   w->window_dilations};
  qo_memo *memo = qo_memo_find(p->filter, key, QO_COUNT(key));
  if (memo) return memo;

  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *filter = qo_compute(ws, qo_product_filter(ws, p, QO_F32));
  if (filter) {
    memo = qo_memo_add(p->filter, key, QO_COUNT(key));
    memo->state = qo_alloc(1, sizeof(convolution));
    memo->destroy = destroy_convolution;
    build(memo->state, p, input, qo_elements(filter));
  }
  qo_scope_end(ws, scope);
  return memo;
}

static qo_tensor *execute(qo_workspace *ws, const convolution *c, qo_tensor *input, qo_dims shape) {
  qo_tensor *sums = qo_tensor_new(ws, QO_F32, shape);
  void *scratch = sums && qo_elements(input) ? qo_buffer_take(ws, c->scratch_bytes) : NULL;
  if (!scratch) return NULL;
  dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, c->memory[SOURCE]},
                                 {DNNL_ARG_WEIGHTS, c->memory[WEIGHTS]},
                                 {DNNL_ARG_DST, c->memory[DESTINATION]},
                                 {DNNL_ARG_SCRATCHPAD, c->memory[SCRATCH]}};
  bool failed = dnnl.memory_set_data_handle(c->memory[SOURCE], qo_tensor_data(input)) ||
                dnnl.memory_set_data_handle(c->memory[DESTINATION], qo_tensor_data(sums)) ||
                (c->scratch_bytes && dnnl.memory_set_data_handle(c->memory[SCRATCH], scratch)) ||
                dnnl.primitive_execute(c->primitive, c->stream, ARGUMENT_COUNT, arguments) ||
                dnnl.stream_wait(c->stream);
  qo_buffer_return(ws, scratch, c->scratch_bytes);
  return failed ? qo_refuse(ws, "oneDNN failed in a convolution or product") : sums;
}

bool qo_multiply_with_onednn(qo_workspace *ws, const qo_product *p, qo_tensor **out_sums) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!is_worthwhile(ws, p)) return false;
  pthread_once(&once, load);
  if (!dnnl.engine) return false;
  if (dnnl.set_threads) dnnl.set_threads((int)ws->threads);
  ws->openmp_parallel = dnnl.parallel;

  qo_dims shape =
      qo_sliding_padded(&p->sliding, qo_dims_slice(p->input->shape, 1, p->input->shape.count - 1));
  shape = qo_dims_concat(qo_dims_concat(QO_DIMS(p->images), shape), QO_DIMS(p->groups * p->depth));
  const qo_memo *memo = convolution_for(ws, p, shape);
  if (!memo || !((const convolution *)memo->state)->primitive) return false;

  qo_tensor *input = qo_product_input(ws, p, 0);
  *out_sums = input ? execute(ws, memo->state, input, p->shape) : NULL;
  return true;
}
