// Random changes to a module, which know no dialect. Many leave it invalid.
#ifndef QO_LIB_DEBUG_FUZZ_MUTATE_H
#define QO_LIB_DEBUG_FUZZ_MUTATE_H

#include "lib/support/random.h"
#include "quant-opt/eval.h"

//===--- mutate.c -----------------------------------------------------------------------------===//

// One change, which `seed` chooses. False if it has found nothing to change. Reports nothing.
bool qo_mutate(MlirOperation module, uint64_t seed);

//===--- Its parts ----------------------------------------------------------------------------===//

typedef struct {
  qo_builder *b;
  MlirOperation module;
  uint64_t state;
  qo_ops ops;        // All within the module's functions.
  qo_values values;  // The tensors among their results and among the arguments of any block.
  qo_values sources; // Those of them that are dense constants or arguments of a function.
} qo_mutation;

static inline int64_t qo_choose(qo_mutation *m, int64_t count) {
  return qo_random_below(&m->state, count);
}
// Null if there are none.
MlirValue qo_choose_value(qo_mutation *m, qo_values values);

// These return false as qo_mutate does.
typedef bool qo_mutator(qo_mutation *m);
// types.c
qo_mutator qo_mutate_size_everywhere, qo_mutate_shape_everywhere, qo_mutate_one_shape,
    qo_mutate_element_type;
// constants.c
qo_mutator qo_mutate_constant;
// attributes.c
qo_mutator qo_mutate_attribute;

// types.c: derives the types of results anew, as far as the ops' rows can.
void qo_repair_types(qo_mutation *m);
// constants.c: gives a dense constant another type, and elements like those that it had.
bool qo_retype_constant(qo_mutation *m, MlirOperation constant, MlirType type);

#endif
