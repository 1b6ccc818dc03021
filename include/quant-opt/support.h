// Memory, lists, maps and error messages. Knows nothing of MLIR.
//
// Counts and indices are int64_t throughout the project, like MLIR's dimension sizes.
#ifndef QO_SUPPORT_H
#define QO_SUPPORT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Around the declarations of a header that C++ may include.
#ifdef __cplusplus
#define QO_BEGIN_C extern "C" {
#define QO_END_C }
#else
#define QO_BEGIN_C
#define QO_END_C
#endif

QO_BEGIN_C

#define QO_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define QO_UNUSED __attribute__((unused))
#define QO_COUNT(array) ((int64_t)(sizeof(array) / sizeof((array)[0])))
#define QO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define QO_MAX(a, b) ((a) > (b) ? (a) : (b))
// -1, 0 or 1, for qsort().
#define QO_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// A NULL-terminated list of strings, for table rows.
#define QO_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// Whether two strings are equal. NULL equals nothing.
bool qo_str_eq(const char *a, const char *b);
bool qo_str_starts_with(const char *text, const char *prefix);
bool qo_str_ends_with(const char *text, const char *suffix);
// The position of `text` in a NULL-terminated list, or -1. Either may be NULL.
int64_t qo_str_index(const char *text, const char *const *names);

//===--- Errors -------------------------------------------------------------------------------===//

// Why a call failed, in code that has no MLIR location to report at. Lives on the caller's stack.
typedef struct {
  char message[1024];
} qo_error;

// Sets the message and returns false. The arguments may quote `error->message` itself.
bool qo_fail(qo_error *error, const char *format, ...) QO_PRINTF(2);

//===--- Memory -------------------------------------------------------------------------------===//

// Zeroed memory that the caller frees. For bookkeeping only: when it cannot be had, a tool
// exits with status 1, and any other program aborts. Anything whose size the input chooses must be
// refused more gently.
void *qo_alloc(int64_t count, size_t size) __attribute__((returns_nonnull));

// Scratch memory that is freed all at once. Start from `qo_arena arena = {0}`.
typedef struct {
  struct qo_arena_chunk *chunks;
  size_t unused;
} qo_arena;

// Frees everything that came from `arena`, which can then be used again.
void qo_arena_clear(qo_arena *arena);
// Declares an arena that is cleared on every way out of its scope.
#define QO_SCRATCH(name) qo_arena name __attribute__((cleanup(qo_arena_clear))) = {0}
// Zeroed, and aligned for any type.
void *qo_arena_alloc(qo_arena *arena, int64_t count, size_t size) __attribute__((returns_nonnull));
#define QO_NEW(arena, type, count) ((type *)qo_arena_alloc(arena, count, sizeof(type)))
// A NUL-terminated copy of `length` bytes.
char *qo_arena_copy(qo_arena *arena, const char *bytes, size_t length);
char *qo_arena_printf(qo_arena *arena, const char *format, ...) QO_PRINTF(2);
char *qo_arena_vprintf(qo_arena *arena, const char *format, va_list arguments);
// The strings of a NULL-terminated list, with `separator` between them.
const char *qo_str_join(qo_arena *arena, const char *const *names, const char *separator);

//===--- Containers in an arena ---------------------------------------------------------------===//

// A growing array. Start from {0}. A push moves the elements, so do not keep pointers to them.
#define QO_LIST(type)                                                                              \
  struct {                                                                                         \
    __typeof__(type) *at;                                                                          \
    int64_t count, capacity;                                                                       \
  }
#define QO_PUSH(arena, list, ...)                                                                  \
  do {                                                                                             \
    (list)->at = qo_list_grow(arena, (list)->at, (list)->count, &(list)->capacity,                 \
                              sizeof(__typeof__(*(list)->at)));                                    \
    (list)->at[(list)->count] = (__VA_ARGS__);                                                     \
    (list)->count++;                                                                               \
  } while (0)
// For QO_PUSH: returns `items`, or a larger copy if they fill *capacity.
void *qo_list_grow(qo_arena *arena, void *items, int64_t count, int64_t *capacity, size_t size)
    __attribute__((returns_nonnull));
// Gives a copy of each element of anything with `at` and `count`, which is evaluated once.
#define QO_FOR_EACH_OF(item, list)                                                                 \
  for (__typeof__((void)0, (list)) item##_all = (list); item##_all.count > 0;                      \
       item##_all.count = 0)                                                                       \
    for (int64_t item##_index = 0; item##_all.count > 0; item##_all.count = 0)                     \
      for (__typeof__((void)0, *item##_all.at)(item);                                              \
           item##_index < item##_all.count && ((item) = item##_all.at[item##_index], true);        \
           ++item##_index)

// A hash map from addresses to pointers. Start from {0}. MLIR's handles are keys through their
// `ptr`, and so are strings once they are interned. It cannot be iterated, since the order of
// addresses would leak into the output.
typedef struct {
  struct qo_map_entry *entries;
  int64_t count, capacity;
} qo_map;

// NULL if `key` is absent.
void *qo_map_get(const qo_map *map, const void *key);
// `key` is not NULL. Setting NULL makes the key absent.
void qo_map_set(qo_arena *arena, qo_map *map, const void *key, void *value);
// For a map that serves as a set. False if `key` was there already.
bool qo_map_add(qo_arena *arena, qo_map *set, const void *key);
// The `type` that `key` maps to, which starts as zeros.
#define QO_MAP_SLOT(arena, map, key, type) ((type *)qo_map_slot(arena, map, key, sizeof(type)))
void *qo_map_slot(qo_arena *arena, qo_map *map, const void *key, size_t size)
    __attribute__((returns_nonnull));

// A growing string. Start from {0}; `text` is NULL until something is appended, and from then on
// NUL-terminated.
typedef struct {
  char *text;
  size_t length, capacity;
} qo_string;

void qo_string_append(qo_arena *arena, qo_string *string, const char *bytes, size_t length);
void qo_string_printf(qo_arena *arena, qo_string *string, const char *format, ...) QO_PRINTF(3);

QO_END_C
#endif
