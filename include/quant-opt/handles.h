// MLIR's handles, and runs of them.
#ifndef QO_HANDLES_H
#define QO_HANDLES_H

#include "quant-opt/support.h"

#include "mlir-c/IR.h"

QO_BEGIN_C

// For any of MLIR's handles. A null handle is written `(MlirType){0}`.
#define QO_IS_NULL(handle) (!(handle).ptr)
#define QO_SAME(a, b) ((a).ptr == (b).ptr)

// A borrowed run of types.
typedef struct {
  const MlirType *at;
  int64_t count;
} qo_types;
#define QO_TYPES(...) ((qo_types){(MlirType[]){__VA_ARGS__}, QO_COUNT(((MlirType[]){__VA_ARGS__}))})
#define QO_NO_TYPES ((qo_types){NULL, 0})

// Of values. Runs that a function returns belong to its arena and do not follow later edits.
typedef struct {
  const MlirValue *at;
  int64_t count;
} qo_values;
#define QO_VALUES(...)                                                                             \
  ((qo_values){(MlirValue[]){__VA_ARGS__}, QO_COUNT(((MlirValue[]){__VA_ARGS__}))})
#define QO_NO_VALUES ((qo_values){NULL, 0})

// A borrowed run of attributes with names. An entry whose value is null is left out of the op or
// dictionary that is made from it.
typedef struct {
  const char *name;
  MlirAttribute value;
} qo_named_attr;
typedef struct {
  const qo_named_attr *at;
  int64_t count;
} qo_attrs;
#define QO_ATTRS(...)                                                                              \
  ((qo_attrs){(qo_named_attr[]){__VA_ARGS__}, QO_COUNT(((qo_named_attr[]){__VA_ARGS__}))})
#define QO_NO_ATTRS ((qo_attrs){NULL, 0})

static inline MlirStringRef qo_ref(const char *text) {
  return mlirStringRefCreateFromCString(text);
}

QO_END_C
#endif
