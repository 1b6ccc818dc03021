// What the rows of StableHLO and CHLO are made of.
#ifndef QO_DIALECTS_STABLEHLO_OPS_H
#define QO_DIALECTS_STABLEHLO_OPS_H

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/syntax.h"

//===--- Rows ---------------------------------------------------------------------------------===//

enum {
  // Unlike QO_COMMUTATIVE, it does not let folding reorder the operands.
  QO_HLO_COMMUTATIVE = QO_FIRST_DIALECT_TRAIT,
  // Unless it is quantized, its `evaluate` hook takes operands of any one shape and asks the
  // executor for nothing else. So the hook can run within that of another op.
  QO_HLO_ELEMENTWISE = QO_FIRST_DIALECT_TRAIT << 1,
};

// An op is verified in three steps: its `infer` hook checks what the result types follow from,
// those types are compared with the written ones, and `check` sees to the rest.
typedef struct {
  const char *syntax; // See syntax.h.
  bool (*check)(MlirOperation op, qo_error *error);
  bool is_exact; // The written types must be the inferred ones, and not just fit them.
  int kernel;    // Of an elementwise op: its qo_unary_op or qo_binary_op.
} qo_hlo_details;

#define QO_HLO_DETAILS(...) .details = (&(const qo_hlo_details){__VA_ARGS__})
#define QO_HLO_SYNTAX(...)                                                                         \
  .parse = qo_hlo_parse, .print = qo_hlo_print, QO_HLO_DETAILS(.syntax = __VA_ARGS__)
// The two usual templates.
#define QO_HLO_ONE_TYPE " $operands$attrs : $type"
#define QO_HLO_ALL_TYPES " $operands$attrs : $signature"

#define QO_HLO_RESULT(kind) QO_RESULTS({"result", &(kind)})
#define QO_HLO_RESULTS(kind) QO_RESULTS({"results", &(kind), QO_VARIADIC})
#define QO_HLO_REGIONS(count) .regions = (count), .terminator = "stablehlo.return"

static inline const qo_hlo_details *qo_hlo_details_of(MlirOperation op) {
  return qo_row(op)->details;
}

extern const qo_dialect_def qo_stablehlo_dialect;
// The `verify` hook of both dialects.
bool qo_hlo_verify(MlirOperation op);
// The same without a diagnostic, for an op whose operands and results are of the kinds in its row.
bool qo_hlo_check(MlirOperation op, qo_error *error);
// For their constants and their `materialize_constant` hooks.
bool qo_hlo_infer_constant(MlirOperation op, MlirType *types, qo_error *error);
MlirOperation qo_hlo_make_constant(const char *name, MlirAttribute value, MlirType type,
                                   MlirLocation loc);

// One table for each family, in the file of its name.
extern const qo_op_def qo_hlo_call_ops[], qo_hlo_collective_ops[], qo_hlo_control_flow_ops[],
    qo_hlo_conversion_ops[], qo_hlo_convolution_ops[], qo_hlo_dot_ops[], qo_hlo_elementwise_ops[],
    qo_hlo_indexing_ops[], qo_hlo_mapping_ops[], qo_hlo_normalization_ops[], qo_hlo_numerical_ops[],
    qo_hlo_reduction_ops[], qo_hlo_reshaping_ops[], qo_hlo_slicing_ops[], qo_hlo_source_ops[],
    qo_hlo_transfer_ops[];

//===--- Kinds of operands and results --------------------------------------------------------===//

// Tensors have a rank. They may be quantized per tensor wherever they may hold floats, except in
// the kinds called plain.
extern const qo_type_kind qo_hlo_tensor, qo_hlo_any_tensor, // The second also per axis,
    qo_hlo_weights,                                         // and this one also per block.
    qo_hlo_static_tensor, qo_hlo_scalar, qo_hlo_plain_tensor, qo_hlo_bools, qo_hlo_integers,
    qo_hlo_bits, qo_hlo_numbers, qo_hlo_signed_numbers, qo_hlo_floats, qo_hlo_float_vector,
    qo_hlo_plain_floats, qo_hlo_inexact, qo_hlo_plain_inexact, qo_hlo_plain_reals, qo_hlo_complexes,
    qo_hlo_quantized, qo_hlo_quantizable, qo_hlo_i32s, qo_hlo_index_scalar, qo_hlo_index_vector,
    qo_hlo_shape_vector, qo_hlo_token, qo_hlo_tensor_or_token, qo_hlo_tuple, qo_hlo_value;
// These may lack a rank.
extern const qo_type_kind qo_hlo_loose_tensor, qo_hlo_loose_floats, qo_hlo_loose_inexact,
    qo_hlo_loose_value;

//===--- Kinds of attributes ------------------------------------------------------------------===//

extern const qo_attr_kind qo_hlo_axis_kind, qo_hlo_count_kind, qo_hlo_table_kind, qo_hlo_flags_kind,
    qo_hlo_precisions_kind, qo_hlo_channel_kind;

// Defines `name` for the attributes that `row` makes.
#define QO_HLO_DEFINE_ROW_KIND(name, row, summary)                                                 \
  static bool holds_##name(MlirAttribute attr) { return qo_attr_row(attr) == &(row); }             \
  static const qo_attr_kind name = {summary, holds_##name}

#endif
