// Changing the IR. Every edit goes through a builder, so that the pattern driver hears of it.
#ifndef QO_BUILDER_H
#define QO_BUILDER_H

#include "quant-opt/context.h"
#include "quant-opt/op.h"
#include "quant-opt/tensor.h"

#include "mlir-c/Rewrite.h"

QO_BEGIN_C

// A pass gets a builder, and so does each attempt of a pattern. Whoever made it destroys it.
struct qo_builder {
  MlirContext context;
  // Given to new ops. It starts as the location of the pattern's root or of the pass's anchor.
  MlirLocation loc;
  qo_arena *arena;           // Scratch memory that lasts as long as the builder.
  const qo_options *options; // Those of the running pass.
  void *state;               // The pass's own, for its patterns too. QO_STATE checks the type.
  MlirRewriterBase rewriter;
  struct qo_builder_internals *internals;
};

// For edits outside of a pass. It inserts nowhere until it is told where.
qo_builder *qo_builder_create(MlirContext context);
void qo_builder_destroy(qo_builder *b);
// For arithmetic on constants (eval.h, kernels.h). Its tensors last as long as the builder.
qo_workspace *qo_builder_workspace(qo_builder *b);

// What a pass shares with its patterns: one borrowed pointer for each type, which is a plain name.
// Asking for a type that was not set fails the pass.
//   QO_SET_STATE(b, settings, &mine);    const settings *s = QO_STATE(b, settings);
#define QO_SET_STATE(b, type, pointer)                                                             \
  qo_builder_set_state(b, #type, sizeof(type), (const type *){pointer})
#define QO_STATE(b, type) ((type *)qo_builder_state(b, #type, sizeof(type)))
void qo_builder_set_state(qo_builder *b, const char *type, size_t size, const void *pointer);
void *qo_builder_state(qo_builder *b, const char *type, size_t size);

//===--- Where new ops go ---------------------------------------------------------------------===//

// A pattern starts out inserting before its root. The first two also take over the op's location.
void qo_insert_before(qo_builder *b, MlirOperation op);
void qo_insert_after(qo_builder *b, MlirOperation op);
// After its op, or at the start of the block whose argument it is.
void qo_insert_after_value(qo_builder *b, MlirValue value);
void qo_insert_at_start(qo_builder *b, MlirBlock block);
void qo_insert_at_end(qo_builder *b, MlirBlock block);

typedef struct {
  MlirBlock block;
  MlirOperation before; // Null for the end of the block.
  MlirLocation loc;
} qo_position;
qo_position qo_position_get(qo_builder *b);
void qo_position_set(qo_builder *b, qo_position position);

//===--- Making ops ---------------------------------------------------------------------------===//

// As a result type: derive it with the row's `infer` hook, from a first guess that is the type of
// the first operand. Without a hook, the guess stands.
#define QO_INFER ((MlirType){0})

// The op gets the empty regions that its row asks for.
MlirOperation qo_create(qo_builder *b, const char *name, qo_types results, qo_values operands,
                        qo_attrs attrs);
MlirOperation qo_create_with_regions(qo_builder *b, const char *name, qo_types results,
                                     qo_values operands, qo_attrs attrs, int64_t regions);
// For parsers and `materialize_constant` hooks, which have no builder: an op without regions, in no
// block. The caller owns it.
MlirOperation qo_create_detached(MlirLocation loc, const char *name, qo_types results,
                                 qo_values operands, qo_attrs attrs);
// For an op with one result, which it returns.
MlirValue qo_build(qo_builder *b, const char *name, MlirType type, qo_values operands,
                   qo_attrs attrs);
MlirValue qo_build_unary(qo_builder *b, const char *name, MlirValue x);
MlirValue qo_build_binary(qo_builder *b, const char *name, MlirValue x, MlirValue y);
// `name` is "tf.Const", "stablehlo.constant" or "arith.constant".
MlirValue qo_build_constant(qo_builder *b, const char *name, MlirAttribute value);
// An op like `op`, with its attributes and a copy of its regions, on other operands. Empty
// `results` keep its types.
MlirOperation qo_rebuild(qo_builder *b, MlirOperation op, qo_types results, qo_values operands);
// Appends a block to a region of `op`, and inserts there from now on.
MlirBlock qo_add_block(qo_builder *b, MlirOperation op, int64_t region, qo_types arguments);

// From old values to new ones. Start from {0}; it lives in the builder's arena.
typedef struct {
  qo_map values;
} qo_mapping;
// From each of `from` to its partner in `to`.
qo_mapping qo_mapping_of(qo_builder *b, qo_values from, qo_values to);
void qo_mapping_set(qo_builder *b, qo_mapping *mapping, MlirValue from, MlirValue to);
// `value` itself if it is not mapped.
MlirValue qo_mapping_get(const qo_mapping *mapping, MlirValue value);
qo_values qo_mapped_values(qo_builder *b, const qo_mapping *mapping, qo_values values);
// Inserts a deep copy that uses mapped values, and maps the results. `mapping` may be NULL.
MlirOperation qo_clone(qo_builder *b, MlirOperation op, qo_mapping *mapping);
// Inserts copies of a block's ops, except for the terminator, whose mapped operands it returns.
qo_values qo_clone_ops(qo_builder *b, MlirBlock block, qo_mapping *mapping);
// The same with `arguments` for the block's own.
qo_values qo_clone_body(qo_builder *b, MlirBlock block, qo_values arguments);

//===--- Changing ops -------------------------------------------------------------------------===//

// These erase `op`, and return true for a pattern to return.
bool qo_replace(qo_builder *b, MlirOperation op, MlirValue value);
bool qo_replace_all(qo_builder *b, MlirOperation op, qo_values values);
// The same with a new `name` of the result types of `op`.
bool qo_replace_with(qo_builder *b, MlirOperation op, const char *name, qo_values operands,
                     qo_attrs attrs);
// Its results must be unused.
bool qo_erase(qo_builder *b, MlirOperation op);
// Erases `op` if it is pure and unused, and then likewise what it used. `op` may be null.
void qo_erase_if_dead(qo_builder *b, MlirOperation op);

void qo_replace_uses(qo_builder *b, MlirValue from, MlirValue to);
void qo_replace_uses_except(qo_builder *b, MlirValue from, MlirValue to, MlirOperation user);
void qo_set_operand(qo_builder *b, MlirOperation op, int64_t index, MlirValue value);
void qo_set_operands(qo_builder *b, MlirOperation op, qo_values operands);
void qo_set_type(qo_builder *b, MlirValue value, MlirType type);
void qo_set_loc(qo_builder *b, MlirOperation op, MlirLocation loc);
// A null `value` removes the attribute.
void qo_set_attr(qo_builder *b, MlirOperation op, const char *name, MlirAttribute value);
void qo_set_attrs(qo_builder *b, MlirOperation op, qo_attrs attrs);
// Writes out each default that the op's row has, as TensorFlow's passes do on the ops they build.
void qo_write_defaults(qo_builder *b, MlirOperation op);
// Moves `op` to where new ops go.
void qo_move_here(qo_builder *b, MlirOperation op);

// Chooses the header that -emit-bytecode writes; a NULL `producer` goes back to MLIR's defaults.
// The choice is an attribute of the top-level `module`, so it also passes through text, and is not
// written itself.
void qo_set_bytecode_header(qo_builder *b, MlirOperation module, const char *producer,
                            int64_t version);

QO_END_C
#endif
