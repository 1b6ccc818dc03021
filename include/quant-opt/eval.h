// What an op's `evaluate` hook works with, and constant folding through those same hooks.
//
//   static bool evaluate_relu(qo_eval *e, MlirOperation op QO_UNUSED) {
//     qo_tensor *x = qo_input(e, 0);
//     return qo_return(e, qo_maximum(e->ws, x, qo_scalar_like(e->ws, x, 0)));
//   }
//
// A hook states its op's formula and leaves the rest to the executor, which
// - reports the workspace's error at the op, and checks the results against their declared types;
// - frees what the hook made, and fuses elementwise work into the kernel before it;
// - runs a pure op with constant operands only once;
// - dequantizes !quant.uniform operands and quantizes the results, unless the op has regions, a
//   callee or the trait QO_SEES_STORAGE. So a quantizing cast is just qo_evaluate_identity;
// - needs no hook for a terminator that leaves its region, nor for a QO_CONSTANT whose `value` is
// dense.
#ifndef QO_EVAL_H
#define QO_EVAL_H

#include "quant-opt/builder.h"
#include "quant-opt/kernels.h"

QO_BEGIN_C

// A borrowed run of tensors.
typedef struct {
  qo_tensor *const *at;
  int64_t count;
} qo_tensors;
#define QO_TENSORS(...)                                                                            \
  ((qo_tensors){(qo_tensor *[]){__VA_ARGS__}, QO_COUNT(((qo_tensor *[]){__VA_ARGS__}))})
#define QO_NO_TENSORS ((qo_tensors){NULL, 0})

// tensors[first:end], or as much of that as there is.
qo_tensors qo_tensors_slice(qo_tensors tensors, int64_t first, int64_t end);

//===--- Types and attributes -----------------------------------------------------------------===//

// How the elements of `type` are held: for a quantized type its storage, for `index` QO_I64. False
// for elements that no tensor can hold, such as f80.
bool qo_dtype_of(MlirType type, qo_dtype *out_dtype);
// Signed integers become signless.
MlirType qo_dtype_type(MlirContext context, qo_dtype dtype);
// The tensors belong to `ws`, and the arrays to `arena`. Refuses a type that is not !quant.uniform.
qo_codec qo_codec_of(qo_workspace *ws, qo_arena *arena, MlirType type);

// The elements of dense<...> or dense_resource<...>, without a copy where that is possible, or a
// number as a scalar. Refuses any other attribute.
qo_tensor *qo_attr_tensor(qo_workspace *ws, MlirAttribute attr);
// The elements of a constant, in the builder's workspace. NULL if `value` is no constant, or
// cannot be read.
qo_tensor *qo_const_tensor(qo_builder *b, MlirValue value);
// dense<...> with the elements of `tensor`. Null for NULL.
MlirAttribute qo_tensor_attr(MlirContext context, qo_tensor *tensor);
// The same with the element type of `type`, such as si8 or index. Null unless that is a builtin
// type that is held as the tensor's elements are.
MlirAttribute qo_tensor_attr_as(MlirType type, qo_tensor *tensor);

//===--- Hooks --------------------------------------------------------------------------------===//

struct qo_eval {
  qo_workspace *ws;
  qo_tensors inputs; // None is NULL. A value that is no tensor, such as a token, is a tuple.
  // One for each result. Those that are no tensors may stay NULL.
  qo_tensor **outputs;
  int64_t output_count;
  struct qo_eval_internals *internals;
  // For functions that take one. If the hook then fails, that is the reason.
  qo_error *error;
};

// Refuses an index out of range.
qo_tensor *qo_input(qo_eval *e, int64_t index);
// The integers of an operand, such as a shape or a list of axes.
bool qo_input_dims(qo_eval *e, int64_t index, qo_dims *out_values);
// The one element of an operand.
bool qo_input_int(qo_eval *e, int64_t index, int64_t *out_value);
// The elements that the hook is to give for a result. Where the executor does the quantizing, that
// is the expressed type.
qo_dtype qo_output_dtype(qo_eval *e, int64_t index);

// These set the first outputs, and return false if a tensor is NULL.
bool qo_return(qo_eval *e, qo_tensor *result);
bool qo_return_all(qo_eval *e, qo_tensors results);
// Records why the op fails, and returns false. The message follows "'tf.Mul' op failed: ".
bool qo_eval_error(qo_eval *e, const char *format, ...) QO_PRINTF(2);

// A hook that returns the operands, as many as there are results.
bool qo_evaluate_identity(qo_eval *e, MlirOperation op);
// A hook that calls the row's `callee` with all operands.
bool qo_evaluate_call(qo_eval *e, MlirOperation op);

// What derive(e, op, index) gives, which is computed again only when one of `sources`, the operands
// that it reads, is not the same constant as before. Weights that a hook must transform before a
// product need this, or they would be packed anew in every run.
typedef qo_tensor *qo_derivation(qo_eval *e, MlirOperation op, int64_t index);
qo_tensor *qo_eval_once(qo_eval *e, qo_derivation *derive, int64_t index, qo_tensors sources);

//===--- Quantized operands, for hooks that see storage ---------------------------------------===//

// NULL unless the elements of `type` are !quant.uniform. Lasts as long as the executor.
const qo_codec *qo_eval_codec(qo_eval *e, MlirType type);
// An operand's real values, and its stored values minus their zero points. One that is not
// quantized comes back as it is. Both are computed once for a constant.
qo_tensor *qo_input_dequantized(qo_eval *e, int64_t index);
qo_tensor *qo_input_centered(qo_eval *e, int64_t index);
// Real values as result `index` holds them: quantized, or converted to its float type.
qo_tensor *qo_output_from_real(qo_eval *e, int64_t index, qo_tensor *real);

//===--- Regions and calls --------------------------------------------------------------------===//

// The body of the function `name` in the op's module. Null, with an error recorded, if it has none.
MlirRegion qo_eval_function(qo_eval *e, const char *name);
// Runs a region of the op, or the body of a function, and gives its terminator's operands. They
// last until the hook returns. `region` may be null after an error.
bool qo_eval_region(qo_eval *e, MlirRegion region, qo_tensors arguments, qo_tensors *out_results);
// The same, and returns those as the op's first results.
bool qo_return_region(qo_eval *e, MlirRegion region, qo_tensors arguments);
// while (condition(values)) values = body(values), from the op's operands to its results. If the
// condition gives more than its verdict, the rest replaces the values.
bool qo_return_while(qo_eval *e, MlirRegion condition, MlirRegion body);
// For a terminator: goes on in one of its successors. Their arguments are its operands from
// `first_operand` on, in order.
bool qo_return_branch(qo_eval *e, int64_t successor, int64_t first_operand);
// As TensorFlow judges a condition: a scalar unless it is zero, any other tensor unless it is
// empty.
bool qo_is_true(qo_tensor *condition);
// A region of scalars, for the kernels that call back. Lasts until the hook returns.
qo_body qo_eval_body(qo_eval *e, MlirRegion region);

// For a row's `prepare` hook, which runs once before anything is evaluated and has no operands.
// Functions that the op's attributes refer to need neither call.

// Has the executor check `func`, which the op will run, with all that it calls.
void qo_eval_require(qo_eval *e, MlirOperation func);
// Hands over a module that was made for this op, such as a deserialized payload.
void qo_eval_adopt(qo_eval *e, MlirModule module);
// For an op with one region, without arguments, that cannot run as it is: the values that the
// region uses from outside, and a function of those that runs in its place from now on.
qo_values qo_eval_captures(qo_eval *e);
void qo_eval_stand_in(qo_eval *e, MlirOperation func);

//===--- State and side effects ---------------------------------------------------------------===//

typedef struct {
  size_t size;
  // Runs after the last run, and only if all of them succeeded. May be NULL.
  bool (*finish)(void *state, qo_error *error);
  // Runs in any case, and frees what the state holds. May be NULL.
  void (*destroy)(void *state);
  // It holds only what follows from the op, so that runs stay independent of each other.
  bool is_cache;
} qo_state_def;

// Memory that starts zeroed and lasts as long as the executor. All ops that give the same `def` and
// `key` share it; with a NULL key it is the op's own. An op that asks for state in its `evaluate`
// hook runs every time, even on constants, unless the key is NULL and it has no `finish`.
void *qo_eval_state(qo_eval *e, const qo_state_def *def, const char *key);
// False while folding, calibrating or verifying: the op must then write no file.
bool qo_eval_may_write(const qo_eval *e);
// The folder that takes the place of those that ops name for their files, or NULL.
const char *qo_eval_log_dir(const qo_eval *e);

//===--- Folding ------------------------------------------------------------------------------===//

// Runs `op` alone on `inputs`, without side effects, and fills one output for each result. Reports
// nothing: on failure, the workspace holds the reason.
bool qo_evaluate_op(qo_workspace *ws, MlirOperation op, qo_tensors inputs, qo_tensor **out_results);
// A `fold` hook that runs the op's `evaluate` hook when all operands are readable constants. It
// declines results that are quantized, or over 1 MiB and more than twice the size of the operands.
qo_fold_hook qo_fold_by_evaluating;
// Like qo_build, but when the op can be evaluated it gives a `constant_op` with the result instead.
MlirValue qo_build_folded(qo_builder *b, const char *constant_op, const char *name, MlirType type,
                          qo_values operands, qo_attrs attrs);

QO_END_C
#endif
