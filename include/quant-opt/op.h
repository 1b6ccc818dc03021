// Defining a dialect from the tables of rows.h.
#ifndef QO_OP_H
#define QO_OP_H

#include "quant-opt/ir.h"
#include "quant-opt/rows.h"

QO_BEGIN_C

extern const qo_type_kind qo_any_tensor, qo_float_tensor, qo_integer_tensor, qo_bool_tensor;
extern const qo_attr_kind qo_bool_kind, qo_int_kind, qo_i32_kind, qo_i64_kind, qo_float_kind,
    qo_string_kind, qo_type_attr_kind, qo_symbol_kind, qo_unit_kind, qo_array_kind, qo_dict_kind,
    qo_string_list_kind,
    qo_elements_kind, // A constant's value: dense, elided or a dialect's own.
    qo_dims_kind,     // array<i64: ...> that fits into qo_dims.
    qo_int_list_kind; // [1, 2] that fits into qo_dims.

// The row of `op`, or NULL. Ops of MLIR's own dialects can have one too: see `is_foreign`.
const qo_op_def *qo_row(MlirOperation op);
bool qo_has_trait(MlirOperation op, uint32_t trait);

// Where the group that the row lists as `name` lies among the operands or results of `op`.
qo_span qo_operand_group(MlirOperation op, const char *name);
qo_span qo_result_group(MlirOperation op, const char *name);

// Adds a dialect to every context that is made afterwards. Call it before any thread starts.
void qo_register_dialect(const qo_dialect_def *def);
// Not from a pass that runs on several functions at once.
void qo_load_dialect(MlirContext context, const char *name);

QO_END_C
#endif
