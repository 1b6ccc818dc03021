// The rows that define a dialect: its ops, types, attributes and patterns. All must be static.
#ifndef QO_ROWS_H
#define QO_ROWS_H

#include "quant-opt/dims.h"
#include "quant-opt/handles.h"

QO_BEGIN_C

typedef struct qo_backward qo_backward;             // gradient.h
typedef struct qo_builder qo_builder;               // builder.h
typedef struct qo_bytecode_codec qo_bytecode_codec; // bytecode.h
typedef struct qo_description qo_description;       // description.h
typedef struct qo_eval qo_eval;                     // eval.h
typedef struct qo_parser qo_parser;                 // syntax.h
typedef struct qo_pass_def qo_pass_def;             // pass.h
typedef struct qo_printer qo_printer;               // syntax.h
typedef struct qo_symbols qo_symbols;               // func.h

//===--- The parts of a row -------------------------------------------------------------------===//

// `summary` completes "must be ...".
typedef struct {
  const char *summary;
  bool (*holds)(MlirType type);
} qo_type_kind;
typedef struct {
  const char *summary;
  bool (*holds)(MlirAttribute attr);
} qo_attr_kind;

// A single value, or a group of them. Groups of one op have equal sizes, unless the row lists an
// `operandSegmentSizes` attribute.
typedef enum { QO_SINGLE, QO_AT_MOST_ONE, QO_VARIADIC } qo_arity;

typedef struct {
  const char *name;
  const qo_type_kind *kind; // NULL for any type.
  qo_arity arity;
} qo_value_def;
#define QO_OPERANDS(...) ((const qo_value_def[]){__VA_ARGS__, {0}})
#define QO_RESULTS QO_OPERANDS

typedef enum {
  QO_REQUIRED,
  QO_OPTIONAL,  // May be absent; qo_attr then gives `default_value`, if there is one.
  QO_DEFAULTED, // When absent, `default_value` is written into the op, and so printed.
} qo_presence;

typedef struct {
  const char *name;
  const qo_attr_kind *kind; // NULL for any attribute.
  qo_presence presence;
  const char *default_value; // In MLIR's syntax: "false", "\"NHWC\"", "[1, 1]", "8 : i64".
  const char *const *one_of; // The values that a string may have.
} qo_inherent_def;
#define QO_INHERENT(...) ((const qo_inherent_def[]){__VA_ARGS__, {0}})

// Without one of the first four, an op counts as having unknown side effects.
enum {
  QO_PURE = 1 << 0,
  QO_READS_MEMORY = 1 << 1,    // Only that: removable when unused, but never merged across a write.
  QO_ALLOCATES = 1 << 2,       // Each result is fresh: removable when unused, but never merged.
  QO_EFFECTS_OF_BODY = 1 << 3, // As pure as the ops in its regions.
  QO_CONSTANT = 1 << 4,        // Its result is its `value` attribute.
  QO_COMMUTATIVE = 1 << 5,     // Folding moves constant operands to the right.
  QO_TERMINATOR = 1 << 6,
  QO_ISOLATED = 1 << 7,             // Its regions use no value from outside.
  QO_GRAPH_REGIONS = 1 << 8,        // In its regions a use may precede the definition.
  QO_SYMBOL = 1 << 9,               // Defines the symbol `sym_name`.
  QO_NAMED_RESULTS = 1 << 10,       // Prints its results under their names, such as %y, not %0.
  QO_NO_INLINE = 1 << 11,           // A function that holds it is not inlined.
  QO_VARIADIC_REGIONS = 1 << 12,    // `regions` is the least number that it has.
  QO_HOLDS_CONSTANTS = 1 << 13,     // Folding does not hoist constants out of its regions.
  QO_PICKS_ELEMENTS = 1 << 14,      // As QO_SEES_STORAGE, where all have one quantized type.
  QO_SEES_STORAGE = 1 << 15,        // `evaluate` takes and gives quantized values as stored.
  QO_FIRST_DIALECT_TRAIT = 1 << 16, // This bit and the higher ones mean what the dialect says.
};

// What folding makes of a result: an existing value, or a constant.
typedef struct {
  MlirValue value;
  MlirAttribute constant;
} qo_folded;

// `constants` has each operand's constant value, or null. Either fills one entry for each result
// and returns true, or returns false. Does not change the IR.
typedef bool qo_fold_hook(MlirOperation op, const MlirAttribute *constants, qo_folded *out_results);

// One qo_decline in the source, with the text of its message's arguments.
typedef struct {
  const char *file, *function, *text;
  int line;
} qo_reason;

// `rewrite` matches, checks its guards, and only then changes the IR and returns true. It returns
// false for an op that is not its business, and `qo_decline(...)` for a near miss.
typedef struct qo_pattern {
  const char *name; // What --explain and --disable-pattern call it, so unique and lasting.
  bool (*rewrite)(qo_builder *b, MlirOperation root);
  const char *const *roots; // The ops to try it on; for NULL, all.
  int64_t benefit;          // Of two patterns for one op, the higher goes first, else the earlier.
  // For --fuzz-pass: where it is listed, and all reasons of the same program or plugin.
  const char *file;
  const qo_reason *const *reasons, *const *reasons_end;
} qo_pattern;

//===--- An op --------------------------------------------------------------------------------===//

typedef struct qo_op_def {
  const char *name; // In full: "tf.Conv2D".
  uint32_t traits;
  const qo_value_def *operands, *results;
  // Printed as <{...}>, and read from {...} as well. A property that is not listed is kept.
  const qo_inherent_def *attrs;
  int64_t regions;        // Each has at most one block.
  const char *terminator; // If set, each region has a block, which ends in this op.
  const char *callee;     // Makes it a call: the attribute that names the function.
  const void *details;    // For the dialect's hooks, so that one hook can serve many rows.

  // Verifiers report with qo_op_error. Each runs only when all before it have passed: the fields
  // above, the dialect's `verify`, `verify`, the ops in the regions, `verify_regions`, and at
  // last `verify_symbols`, which may look at other functions.
  bool (*verify)(MlirOperation op);
  bool (*verify_regions)(MlirOperation op);
  bool (*verify_symbols)(MlirOperation op, qo_symbols *symbols);

  // Derives the result types from the operands and attributes, or says why they fit no result.
  // `types` comes filled with the op's present ones; what cannot be derived is left as it is.
  bool (*infer)(MlirOperation op, MlirType *types, qo_error *error);
  bool (*evaluate)(qo_eval *e, MlirOperation op);
  // Before anything runs: says with qo_eval_error why this op cannot, or loads what it needs.
  bool (*prepare)(qo_eval *e, MlirOperation op);
  qo_fold_hook *fold;
  const qo_pattern *const *canonicalize; // QO_PATTERNS(...)
  bool (*is_pure)(MlirOperation op);     // For an op whose attributes decide that.

  // Custom syntax, from after the op's name. `is_printable` can send an op to the generic form.
  bool (*parse)(qo_parser *p);
  void (*print)(qo_printer *p, MlirOperation op);
  bool (*is_printable)(MlirOperation op);
  // The name that its first result prints under, for an op that chooses: "c" or "cst".
  const char *(*result_name)(MlirOperation op);
  // The name that the arguments of its regions print under: "iterArg".
  const char *argument_name;

  const qo_description *description; // What it is to the quantizer: QO_DESCRIBE(...)
  // Its rule for differentiating. Those of StableHLO and CHLO are registered by name instead.
  bool (*gradient)(qo_backward *g, MlirOperation op);
} qo_op_def;

// Some operands or results of an op.
typedef struct {
  int64_t first, count;
} qo_span;

//===--- A dialect's own types and attributes -------------------------------------------------===//

// Both are a row and a list of attributes, their parameters. MLIR sees the parameters, so symbols
// and types among them are found and replaced like any other. A parameter may be null.
typedef struct qo_attr_def qo_attr_def;
typedef struct qo_type_def qo_type_def;

struct qo_attr_def {
  const char *dialect, *mnemonic; // #dialect.mnemonic<...>, or #dialect<mnemonic ...>
  // Both start after the mnemonic, and are NULL if nothing follows it. `type` is what trails the
  // attribute, or null. `parse` returns null after an error.
  MlirAttribute (*parse)(qo_parser *p, const qo_attr_def *def, MlirType type);
  void (*print)(qo_printer *p, MlirAttribute attr);
  bool is_elements; // It has a tensor type, and can be a constant's value.
  // For a tensor's encoding: whether it suits that shape.
  bool (*verify_encoding)(MlirAttribute attr, qo_dims shape, qo_error *error);
  const void *details;
  // The row of another dialect that this one only spells differently, and that qo_attr_row gives.
  const qo_attr_def *spells;
};

struct qo_type_def {
  const char *dialect, *mnemonic;
  MlirType (*parse)(qo_parser *p, const qo_type_def *def);
  void (*print)(qo_printer *p, MlirType type);
  // For an element type that is held as an integer at run time, such as !tf_type.qint8.
  int64_t integer_bits;
  bool is_unsigned;
  const void *details;
  const qo_type_def *spells; // As for an attribute.
};

// `type` is null unless the row says `is_elements`.
MlirAttribute qo_custom_attr(MlirContext context, const qo_attr_def *def,
                             const MlirAttribute *parameters, int64_t count, MlirType type);
MlirType qo_custom_type(MlirContext context, const qo_type_def *def,
                        const MlirAttribute *parameters, int64_t count);
// NULL for null, and for what no row defines.
const qo_attr_def *qo_attr_row(MlirAttribute attr);
const qo_type_def *qo_type_row(MlirType type);
// 0 and null for anything that lacks such parameters.
int64_t qo_attr_parameter_count(MlirAttribute attr);
MlirAttribute qo_attr_parameter(MlirAttribute attr, int64_t index);
int64_t qo_type_parameter_count(MlirType type);
MlirAttribute qo_type_parameter(MlirType type, int64_t index);

//===--- A dialect ----------------------------------------------------------------------------===//

typedef struct qo_dialect_def {
  // An op is registered as this name plus what follows the first dot in its row's name, so two
  // dialects can share their tables.
  const char *name;
  // NULL-terminated lists. Each table of ops ends with an empty row.
  const qo_op_def *const *op_tables;
  const qo_attr_def *const *attrs;
  const qo_type_def *const *types;
  const char *const *dependencies; // The dialects whose ops, types or attributes it makes.

  bool allows_unknown_ops; // They print back unchanged, and count as having side effects.
  // The dialect is one of MLIR's. Rows for the ops that it has need only a name, and add `infer`
  // and `evaluate` hooks; any other row adds an op.
  bool is_foreign;
  // Passes find every dialect loaded, except for these: qo_load_dialect them first.
  bool loads_on_demand;
  // Has such a dialect loaded after all, as when a flag asks for it.
  bool (*is_demanded)(MlirContext context);
  const struct qo_option_def *flags; // Added to quant-opt's command line.

  // For every op that has a row: before the row's `verify`, and when the row's `fold` declined.
  bool (*verify)(MlirOperation op);
  qo_fold_hook *fold;
  // Says why an op that verifies has no meaning all the same. It is then neither run nor folded.
  bool (*has_meaning)(MlirOperation op, qo_error *error);
  // For an op of any dialect that cannot be executed: a row whose `prepare` and `evaluate` hooks
  // serve instead, or NULL.
  const qo_op_def *(*lend_row)(MlirOperation op);
  // NULL-terminated sets of canonicalization patterns, which name their roots themselves.
  const qo_pattern *const *const *canonicalize;
  // A new op, in no block, whose result of `type` is `value`; or null.
  MlirOperation (*materialize_constant)(MlirAttribute value, MlirType type, MlirLocation loc);

  // For inlining calls of this dialect. Without the first, every call may be inlined. The second
  // names an op that converts its one operand to another tensor type; without it, a call whose
  // types differ from its callee's stays.
  bool (*may_inline)(MlirOperation call, MlirOperation callee);
  const char *cast_op;
  // For each op, at any depth, that has taken the place of such a call.
  void (*adjust_inlined)(MlirOperation call, MlirOperation op);

  // For attributes named "dialect.something" on any op, function argument or function result.
  bool (*verify_op_attr)(MlirOperation op, qo_named_attr attr);
  bool (*verify_argument_attr)(MlirOperation op, int64_t index, qo_named_attr attr);
  bool (*verify_result_attr)(MlirOperation op, int64_t index, qo_named_attr attr);

  // Without it, bytecode holds types and attributes as text and properties by name.
  const qo_bytecode_codec *bytecode;

  // For a dialect that is another's in a different spelling. The first gives the definition with
  // the tables that it derives, when a context loads it. The second is called in place of
  // run(b, anchor), so that no pass has to know that spelling.
  const struct qo_dialect_def *(*derive)(void);
  bool (*wrap_pass)(qo_builder *b, MlirOperation anchor, const qo_pass_def *pass,
                    bool (*run)(qo_builder *b, MlirOperation anchor));
} qo_dialect_def;
#define QO_OP_TABLES(...) ((const qo_op_def *const[]){__VA_ARGS__, NULL})
#define QO_ATTR_ROWS(...) ((const qo_attr_def *const[]){__VA_ARGS__, NULL})
#define QO_TYPE_ROWS(...) ((const qo_type_def *const[]){__VA_ARGS__, NULL})

QO_END_C
#endif
