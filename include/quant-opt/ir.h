// Looking at ops and values, and reporting on them. Nothing here changes the IR: see builder.h.
#ifndef QO_IR_H
#define QO_IR_H

#include "quant-opt/attrs.h"

#include "mlir-c/Diagnostics.h"

QO_BEGIN_C

typedef struct {
  const MlirOperation *at;
  int64_t count;
} qo_ops;

// values[first:end]
qo_values qo_values_slice(qo_values values, int64_t first, int64_t end);
qo_values qo_values_concat(qo_arena *arena, qo_values a, qo_values b);
qo_types qo_types_of(qo_arena *arena, qo_values values);
qo_types qo_map_types(qo_arena *arena, qo_types types, MlirType (*change)(MlirType type));
// Whether `holds` is true of the type of any of `values`, or of any operand or result of `op`.
bool qo_any_has_type(qo_values values, bool (*holds)(MlirType type));
bool qo_touches_type(MlirOperation op, bool (*holds)(MlirType type));

//===--- Matching -----------------------------------------------------------------------------===//

// In this section a null op or value, or an index out of range, gives null, 0 or false, so a
// pattern can follow a chain of ops and check only its end.

// The name of the op's row, so "quantfork.qcast" for quantization.qcast too.
const char *qo_name(MlirOperation op);
// As the op is printed, which is "mhlo.add" where the above is "stablehlo.add".
const char *qo_written_name(MlirOperation op);
bool qo_is(MlirOperation op, const char *name);
bool qo_is_one_of(MlirOperation op, const char *const *names);
#define QO_IS_ANY(op, ...) qo_is_one_of(op, QO_NAMES(__VA_ARGS__))
bool qo_in_dialect(MlirOperation op, const char *dialect);

int64_t qo_operand_count(MlirOperation op);
int64_t qo_result_count(MlirOperation op);
MlirValue qo_operand(MlirOperation op, int64_t index);
MlirValue qo_result(MlirOperation op, int64_t index);
qo_values qo_operands(qo_arena *arena, MlirOperation op);
qo_values qo_results(qo_arena *arena, MlirOperation op);
qo_values qo_operands_and_results(qo_arena *arena, MlirOperation op);
MlirType qo_type(MlirValue value);
MlirType qo_operand_type(MlirOperation op, int64_t index);
MlirType qo_result_type(MlirOperation op, int64_t index);
static inline qo_dims qo_value_shape(MlirValue x) { return qo_shape(qo_type(x)); }
static inline int64_t qo_value_rank(MlirValue x) { return qo_rank(qo_type(x)); }
static inline qo_types qo_operand_types(qo_arena *arena, MlirOperation op) {
  return qo_types_of(arena, qo_operands(arena, op));
}
static inline qo_types qo_result_types(qo_arena *arena, MlirOperation op) {
  return qo_types_of(arena, qo_results(arena, op));
}
// What the `infer` hook of the op's row makes of those, or those themselves without one. NULL if
// the operands contradict each other.
MlirType *qo_infer_result_types(qo_arena *arena, MlirOperation op, qo_error *error);

// The op that defines `value`. Null for a block argument.
MlirOperation qo_def(MlirValue value);
// The same, but null unless that op is a `name`.
MlirOperation qo_match(MlirValue value, const char *name);

bool qo_is_unused(MlirValue value);
bool qo_has_used_result(MlirOperation op);
bool qo_has_one_use(MlirValue value);
// The owner of the value's only use.
MlirOperation qo_only_user(MlirValue value);
// Whether any user of `value` is a `name`, and whether no user is anything else.
bool qo_has_user(MlirValue value, const char *name);
bool qo_has_only_users(MlirValue value, const char *name);
// The owner of each use; an op that uses the value twice is there twice.
qo_ops qo_users(qo_arena *arena, MlirValue value);
// The body must not change the use that it is given.
#define QO_FOR_EACH_USE(use, value)                                                                \
  for (MlirOpOperand use = mlirValueGetFirstUse(value); !QO_IS_NULL(use);                          \
       (use) = mlirOpOperandGetNextUse(use))
#define QO_FOR_EACH_USER(user, value)                                                              \
  for (MlirOpOperand user##_use = mlirValueGetFirstUse(value); !QO_IS_NULL(user##_use);            \
       user##_use.ptr = NULL)                                                                      \
    for (MlirOperation user;                                                                       \
         !QO_IS_NULL(user##_use) && ((user) = mlirOpOperandGetOwner(user##_use), true);            \
         user##_use = mlirOpOperandGetNextUse(user##_use))

// Whether `op` is a constant of any dialect, readable or not.
bool qo_is_constant_op(MlirOperation op);
// The dense<...> that `value` is. Null if it is no constant, or if its elements were elided.
MlirAttribute qo_constant(MlirValue value);
// Whether `value` is a constant whose elements all equal one number.
bool qo_const_splat(MlirValue value, double *out_number);
bool qo_const_equals(MlirValue value, double number);
// Whether `value` is a constant with exactly one element, an integer.
bool qo_const_int(MlirValue value, int64_t *out_number);
// Whether `value` is a constant of integers that fit into qo_dims.
bool qo_const_dims(MlirValue value, qo_dims *out_dims);

// Whether `value` holds signless or signed integers of that many bits.
bool qo_holds_signed(MlirValue value, int64_t bits);

// Whether running the op, its regions included, does nothing but produce its results.
bool qo_is_pure(MlirOperation op);

//===--- Attributes of an op ------------------------------------------------------------------===//

// Inherent or not. When the op lacks it, the default from its row, or null.
MlirAttribute qo_attr(MlirOperation op, const char *name);
// Whether it is written on the op; a default does not count.
bool qo_has_attr(MlirOperation op, const char *name);
// All that are written on the op, inherent ones included.
qo_attrs qo_op_attrs(qo_arena *arena, MlirOperation op);
// Those of them that are not inherent, such as `device`.
qo_attrs qo_discardable_attrs(qo_arena *arena, MlirOperation op);

// As qo_attr, for the functions below. A name that `op` lacks and no row lists is taken for
// misspelt, and fails the pass or the run, unless it has the form of a discardable one: "_a" or
// "dialect.a".
MlirAttribute qo_checked_attr(MlirOperation op, const char *name);
static inline int64_t qo_attr_int(MlirOperation op, const char *name) {
  return qo_as_int(qo_checked_attr(op, name));
}
static inline bool qo_attr_bool(MlirOperation op, const char *name) {
  return qo_as_bool(qo_checked_attr(op, name));
}
static inline double qo_attr_float(MlirOperation op, const char *name) {
  return qo_as_float(qo_checked_attr(op, name));
}
static inline const char *qo_attr_string(MlirOperation op, const char *name) {
  return qo_as_string(qo_checked_attr(op, name));
}
static inline bool qo_attr_is(MlirOperation op, const char *name, const char *text) {
  return qo_str_eq(qo_attr_string(op, name), text);
}
static inline qo_dims qo_attr_dims(MlirOperation op, const char *name) {
  return qo_as_dims(qo_checked_attr(op, name));
}

//===--- Structure ----------------------------------------------------------------------------===//

static inline MlirContext qo_context(MlirOperation op) { return mlirOperationGetContext(op); }
static inline MlirOperation qo_parent(MlirOperation op) {
  return mlirOperationGetParentOperation(op);
}
// The nearest op around `op` that is a `name`, or null.
MlirOperation qo_ancestor(MlirOperation op, const char *name);
// The first block of a region. Null if the op has no such region, or the region is empty.
MlirBlock qo_block(MlirOperation op, int64_t region);
// The block whose argument `value` is, or that holds its op.
MlirBlock qo_home_block(MlirValue value);
// Null for a null block, and for an index out of range.
MlirValue qo_argument(MlirBlock block, int64_t index);
qo_values qo_arguments(qo_arena *arena, MlirBlock block);
// The first op, and the last, terminator or not. Null for a null or an empty block.
MlirOperation qo_first_op(MlirBlock block);
MlirOperation qo_last_op(MlirBlock block);

// The body must not move or erase the op that it is given: use qo_collect for that.
#define QO_FOR_EACH_OP(op, block)                                                                  \
  for (MlirOperation op = qo_first_op(block); !QO_IS_NULL(op);                                     \
       (op) = mlirOperationGetNextInBlock(op))
// The ops within `root`, at any depth and in the order of the text, that are a `name`; for NULL,
// all of them.
qo_ops qo_collect(qo_arena *arena, MlirOperation root, const char *name);
// The ops of `block` itself.
qo_ops qo_ops_in(qo_arena *arena, MlirBlock block);
// Whether any op within `root` is of that dialect.
bool qo_holds_dialect(MlirOperation root, const char *dialect);

//===--- Locations and diagnostics ------------------------------------------------------------===//

static inline MlirLocation qo_loc(MlirOperation op) { return mlirOperationGetLocation(op); }
MlirLocation qo_fuse_locs(MlirLocation a, MlirLocation b);
typedef struct {
  const MlirLocation *at;
  int64_t count;
} qo_locs;
// The parts of a fused location. Empty for any other.
qo_locs qo_fused_locs(qo_arena *arena, MlirLocation loc);
MlirLocation qo_name_loc(MlirContext context, const char *name);
// The first name in a location, such as "dense/MatMul", or NULL. TensorFlow's "OpType:" labels are
// skipped, and its "@function" suffix is kept.
const char *qo_loc_name(MlirLocation loc);
// As it is printed, for messages.
const char *qo_loc_text(MlirLocation loc);

void qo_diagnose(MlirDiagnosticSeverity severity, MlirLocation loc, const char *format, ...)
    QO_PRINTF(3);
// These two return false, for `return qo_op_error(...)`. The second starts with "'tf.Mul' op ".
bool qo_error_at(MlirLocation loc, const char *format, ...) QO_PRINTF(2);
bool qo_op_error(MlirOperation op, const char *format, ...) QO_PRINTF(2);

QO_END_C
#endif
