// The checks that StableHLO's ops share.
//
// A check that fails sets `error` and returns false. `rule` is the number of the op's constraint in
// the specification, https://openxla.org/stablehlo/spec, or 0 if it has none.
#ifndef QO_DIALECTS_STABLEHLO_CHECKS_H
#define QO_DIALECTS_STABLEHLO_CHECKS_H

#include "dialects/stablehlo/ops.h"

#include <inttypes.h>

// Like qo_fail, and cites the rule: "... (C3)".
bool qo_hlo_violates(qo_error *error, int rule, const char *format, ...) QO_PRINTF(3);
// For messages.
#define QO_HLO_TEXT(dims) (qo_dims_format(dims).text)

//===--- Types --------------------------------------------------------------------------------===//

static inline qo_dims qo_hlo_operand_shape(MlirOperation op, int64_t index) {
  return qo_shape(qo_operand_type(op, index));
}
static inline MlirType qo_hlo_scalar_like(MlirType type) {
  return qo_tensor_type(QO_NO_DIMS, qo_element_type(type));
}
// Keeps only the bounds of dynamic sizes.
MlirType qo_hlo_bounded_type(qo_dims shape, qo_dims bounds, MlirType element);
// The sizes of `type` at `axes`, with their bounds.
MlirType qo_hlo_pick_axes(MlirType type, qo_dims axes, MlirType element);
// The size of an axis, or else its bound, or else QO_DYNAMIC.
int64_t qo_hlo_most(MlirType type, int64_t axis);
// With the real part's type for a complex one.
MlirType qo_hlo_real_type(MlirType type);
qo_types qo_hlo_tuple_types(qo_arena *arena, MlirType tuple);
// `a` with what `b`, whose shape is compatible, knows of the sizes.
MlirType qo_hlo_refine(MlirType a, MlirType b);

// What the specification asks of a quantized type, within tuples too.
bool qo_hlo_check_quantization(MlirType type, qo_error *error);
// Of two quantized types: their integers have one width and one signedness.
bool qo_hlo_same_storage(MlirType a, MlirType b);
// The specification's baseline types are equal: only scales and zero points may differ.
bool qo_hlo_same_baseline(MlirType a, MlirType b);
// Whether the shapes can be equal at run time, within their bounds.
bool qo_hlo_shapes_fit(MlirType a, MlirType b);
// Both, and within tuples too.
bool qo_hlo_types_fit(MlirType a, MlirType b);

//===--- Operands -----------------------------------------------------------------------------===//

// Each is about `count` operands from `first` on.
bool qo_hlo_check_same_shapes(MlirOperation op, int64_t first, int64_t count, int rule,
                              qo_error *error);
bool qo_hlo_check_same_baselines(MlirOperation op, int64_t first, int64_t count, int rule,
                                 qo_error *error);
bool qo_hlo_check_same_elements(MlirOperation op, int64_t first, int64_t count, int rule,
                                qo_error *error);
// Each result has exactly the element type of the operand at its position. A `check` hook.
bool qo_hlo_check_elements_kept(MlirOperation op, qo_error *error);
// If the operand is a constant, the result can have that shape; in any case, that rank.
bool qo_hlo_check_shape_operand(MlirOperation op, int64_t index, int rule, qo_error *error);
// That constant, or else the shape of the result.
qo_dims qo_hlo_given_shape(MlirOperation op, int64_t index);

// An `infer` hook: all operands have one baseline type, which is the result's.
bool qo_hlo_infer_elementwise(MlirOperation op, MlirType *types, qo_error *error);
// The same with i1 elements.
bool qo_hlo_infer_predicate(MlirOperation op, MlirType *types, qo_error *error);

//===--- Lists of integers --------------------------------------------------------------------===//

bool qo_hlo_check_count(const char *name, qo_dims values, int64_t count, int rule, qo_error *error);
bool qo_hlo_check_at_least(const char *name, qo_dims values, int64_t least, int rule,
                           qo_error *error);
// All are in [0, rank).
bool qo_hlo_check_axes(const char *name, qo_dims axes, int64_t rank, int rule, qo_error *error);
bool qo_hlo_check_unique(const char *name, qo_dims axes, int rule, qo_error *error);
// The attribute `name` is an axis of the first operand.
bool qo_hlo_check_axis_attr(MlirOperation op, const char *name, int rule, qo_error *error);
// Cites the constraints of collective_permute.
bool qo_hlo_check_source_target_pairs(MlirOperation op, qo_error *error);

//===--- Windows ------------------------------------------------------------------------------===//

// The list `name`, unless it is absent or empty, has `count` entries (`rule`), all of them positive
// (`rule + 1`).
bool qo_hlo_check_window_list(MlirOperation op, const char *name, int64_t count, int rule,
                              qo_error *error);
bool qo_hlo_check_padding(MlirOperation op, int64_t count, int rule, qo_error *error);
// The size of an axis with `gap` elements between its own, and `low` and `high` at its ends.
bool qo_hlo_padded_size(int64_t size, int64_t gap, int64_t low, int64_t high, int64_t *out_size,
                        qo_error *error);
// How many positions a checked window has along each axis of `shape`.
bool qo_hlo_count_windows(const qo_window *window, qo_dims shape, qo_dims *out_counts,
                          qo_error *error);

//===--- Regions ------------------------------------------------------------------------------===//

// What a region combines: for i in [0, count), the operands `inputs + i` and `inits + i`.
typedef struct {
  int64_t region, count, inputs;
  int64_t inits;     // -1 to start from scalars like the inputs.
  qo_dims max_shape; // The arguments are scalars, or have some of these axes.
} qo_hlo_reducer;

bool qo_hlo_check_reducer(MlirOperation op, qo_hlo_reducer reducer, int rule, qo_error *error);
// The element type in which a region accumulates its `index`-th value; `fallback`'s while the
// region is still empty.
MlirType qo_hlo_accumulator(MlirOperation op, int64_t region, int64_t index, MlirType fallback);
// The region takes `repeats` scalars like each of the first `count` operands.
bool qo_hlo_check_scalar_arguments(MlirOperation op, int64_t region, int64_t count, int64_t repeats,
                                   int rule, qo_error *error);
bool qo_hlo_check_returns_predicate(MlirOperation op, int64_t region, int rule, qo_error *error);

//===--- Products -----------------------------------------------------------------------------===//

// The shape of a dot_general, whose constraints it cites.
bool qo_hlo_contract_shapes(qo_contraction axes, qo_dims lhs, qo_dims rhs, qo_dims *out_shape,
                            qo_error *error);
bool qo_hlo_check_precisions(MlirOperation op, int rule, qo_error *error);
// For a convolution or a dot_general with a quantized operand or result. The rules on a quantized
// lhs are `lhs_rule` and the two after it, and the one on a hybrid op follows them.
bool qo_hlo_check_quantized_product(MlirOperation op, int rule, int lhs_rule, qo_error *error);
// The rules on precisions and quantized types. A dot, which need not follow them, may be asked too.
bool qo_hlo_check_dot_general(MlirOperation op, qo_error *error);
// The axis along which `type` is quantized, or -1.
int64_t qo_hlo_quantized_axis(MlirType type);

#endif
