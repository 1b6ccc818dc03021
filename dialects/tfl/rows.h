// What the rows of the tfl dialect are made of. One row says all about a builtin op: its meaning,
// its number and versions in a .tflite file, and where each attribute lies among its options.
#ifndef QO_DIALECTS_TFL_ROWS_H
#define QO_DIALECTS_TFL_ROWS_H

#include "dialects/tfl/attrs.h"
#include "lib/bridge/flatbuffers/tables.h"
#include "quant-opt/description.h"
#include "quant-opt/eval.h"

extern const qo_dialect_def qo_tfl_dialect;
extern const qo_op_def qo_tfl_binary_ops[], qo_tfl_control_ops[], qo_tfl_image_ops[],
    qo_tfl_index_ops[], qo_tfl_movement_ops[], qo_tfl_normalization_ops[], qo_tfl_product_ops[],
    qo_tfl_recurrent_ops[], qo_tfl_reduction_ops[], qo_tfl_source_ops[], qo_tfl_unary_ops[];

//===--- An op --------------------------------------------------------------------------------===//

typedef bool qo_tfl_hook(qo_eval *e, MlirOperation op);

typedef struct {
  int64_t code, options; // In the schema's BuiltinOperator, and BuiltinOptions or 0.

  // The tf op with the same operands that gives its shapes and its meaning on real values, as far
  // as the hooks below do not. It gets the attributes that both list, and `twin_operand`, if that
  // is set, as its last operand.
  const char *twin, *twin_operand;
  bool (*infer)(MlirOperation op, MlirType *types, qo_error *error);
  // Sees no quantized values, and leaves a fused activation to its caller.
  qo_tfl_hook *real;
  // Takes over, on stored values, where operand `input` and the result are quantized per tensor.
  qo_tfl_hook *integer;
  // Takes the place of `real`, and sees all values as they are stored.
  qo_tfl_hook *stored;
  const void *how; // For those hooks.

  // The op's version is the highest of 1, `since` for the elements of operand `input`, and what
  // `version` gives.
  int64_t input;
  uint8_t since[QO_TUPLE];
  int64_t (*version)(MlirOperation op);

  // The type that operand 1, a constant, is written as, where LiteRT would misread its own.
  MlirType (*written_weights)(qo_arena *arena, MlirOperation op);
  qo_dims state; // Operands that hold the first values of a state, which the op then keeps.
  const char *const *intermediates; // Attributes with the types of the file's tensors of that name.
  bool needs_bias;                  // LiteRT wants zeros as its last operand, where it has none.
  bool takes_input_type; // LiteRT gives the result its operands' storage, whatever a file says.
} qo_tfl_builtin;

// NULL for any op that is no builtin.
const qo_tfl_builtin *qo_tfl_builtin_of(MlirOperation op);

bool qo_tfl_infer(MlirOperation op, MlirType *types, qo_error *error);
qo_tfl_hook qo_tfl_evaluate, qo_tfl_prepare;

// The start of a row. The variadic part is a qo_tfl_builtin.
#define QO_TFL_BUILTIN(op_name, op_traits, ...)                                                    \
  .name = (op_name), .traits = QO_SEES_STORAGE | (op_traits), .infer = qo_tfl_infer,               \
  .prepare = qo_tfl_prepare, .evaluate = qo_tfl_evaluate, .details = &(const qo_tfl_builtin) {     \
    __VA_ARGS__                                                                                    \
  }
// For a pure op with one result.
#define QO_TFL_OP(op_name, ...)                                                                    \
  .results = QO_RESULTS({"output"}), QO_TFL_BUILTIN(op_name, QO_PURE, __VA_ARGS__)

// An operand or result without a kind is a tensor. One of this kind may also be a tfl.no_value.
extern const qo_type_kind qo_tfl_optional;

//===--- Its attributes -----------------------------------------------------------------------===//

// The kind of each attribute of a builtin is the start of one of these.
typedef struct {
  qo_attr_kind kind;
  // Its id is negative if files do not hold it. A QO_FLAT_U32 is the subgraph of a function, and a
  // QO_FLAT_I8 one of some strings, a case of `enumeration` or an element type.
  qo_flat_field field;
  bool is_list;
  const qo_attr_def *enumeration;
  const char *twin_name;               // Where the twin has another.
  int64_t (*derive)(MlirOperation op); // What is written, whatever the attribute says.
  bool is_unread;                      // The op's types say the same.
} qo_tfl_option;

static inline const qo_tfl_option *qo_tfl_option_of(const qo_inherent_def *def) {
  return (const qo_tfl_option *)def->kind;
}

bool qo_tfl_is_i32(MlirAttribute attr);
bool qo_tfl_is_count(MlirAttribute attr);

// clang-format off
#define QO_TFL_OPTION(summary, holds, ...) (&(&(const qo_tfl_option){{summary, holds}, __VA_ARGS__})->kind)
#define QO_TFL_INT(id, name) \
  {name, QO_TFL_OPTION("an i32", qo_tfl_is_i32, {id, QO_FLAT_I32}), QO_OPTIONAL, "0 : i32"}
// `fallback` is the schema's.
#define QO_TFL_COUNT(id, name, fallback) \
  {name, QO_TFL_OPTION("a positive i32", qo_tfl_is_count, {id, QO_FLAT_I32, fallback}), QO_OPTIONAL, "1 : i32"}
#define QO_TFL_FLOAT(id, name, usual) \
  {name, QO_TFL_OPTION("a float", mlirAttributeIsAFloat, {id, QO_FLAT_F32}), QO_OPTIONAL, #usual " : f32"}
#define QO_TFL_FLAG(id, name) \
  {name, QO_TFL_OPTION("a boolean", mlirAttributeIsABool, {id, QO_FLAT_BOOL}), QO_OPTIONAL, "false"}
#define QO_TFL_TEXT(id, name) \
  {name, QO_TFL_OPTION("a string", mlirAttributeIsAString, {id, QO_FLAT_STRING}), QO_OPTIONAL, "\"\""}
// The strings are in the order of their numbers.
#define QO_TFL_CHOICE(id, name, first, ...) \
  {name, QO_TFL_OPTION("a string", mlirAttributeIsAString, {id, QO_FLAT_I8}), QO_OPTIONAL, "\"" first "\"", QO_NAMES(first, __VA_ARGS__)}
#define QO_TFL_PADDING(id) QO_TFL_CHOICE(id, "padding", "SAME", "VALID")
#define QO_TFL_ACTIVATION(id) \
  QO_TFL_CHOICE(id, "fused_activation_function", "NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT")
#define QO_TFL_DERIVED(id, name, hook) \
  {name, QO_TFL_OPTION("an i32", qo_tfl_is_i32, {id, QO_FLAT_I32}, .derive = (hook)), QO_OPTIONAL}
// A byte that only the file has.
#define QO_TFL_IMPLIED(id, name, fallback, hook) \
  {name, QO_TFL_OPTION("an i32", qo_tfl_is_i32, {id, QO_FLAT_I8, fallback}, .derive = (hook), .is_unread = true), QO_OPTIONAL}
#define QO_TFL_TYPE(name) \
  {name, QO_TFL_OPTION("a type", mlirAttributeIsAType, {-1}), QO_OPTIONAL}
// clang-format on

// A `derive` hook: the schema's TensorType of the last result.
int64_t qo_tfl_result_type_code(MlirOperation op);

//===--- Parts of hooks -----------------------------------------------------------------------===//

// How the elements of `type` are held. QO_TUPLE if they are no numbers.
qo_dtype qo_tfl_dtype(MlirType type);
// False for a tfl.no_value, and for an operand that the op lacks.
bool qo_tfl_is_given(MlirOperation op, int64_t operand);

// A `verify` hook.
bool qo_tfl_verify_has_operands(MlirOperation op);
// A `refine` hook. With a fused activation, an op is no plain arithmetic.
void qo_tfl_refine_by_activation(MlirOperation op, qo_description *description);
#define QO_TFL_ARITHMETIC(role) QO_DESCRIBE(role, .refine = qo_tfl_refine_by_activation)

// Runs the op on real values, and rounds its results as tfl.quantize does.
qo_tfl_hook qo_tfl_evaluate_real;
// The op's `fused_activation_function` of real values. Without one, `x`.
qo_tensor *qo_tfl_activate(qo_workspace *ws, MlirOperation op, qo_tensor *x);
// Its bounds, which are infinite where it does not clip.
void qo_tfl_activation_bounds(MlirOperation op, float *out_low, float *out_high);

// twin.c. The last runs it on the inputs as they are, so it is also the `stored` hook of an op that
// only picks elements: there LiteRT pays no heed to scales.
qo_attrs qo_tfl_twin_attrs(qo_arena *arena, MlirOperation op);
bool qo_tfl_verify_twin(MlirOperation op);
bool qo_tfl_infer_by_twin(MlirOperation op, MlirType *types, qo_error *error);
qo_tfl_hook qo_tfl_run_twin;

#endif
