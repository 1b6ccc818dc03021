// Symbols, functions (func.func) and calls.
#ifndef QO_FUNC_H
#define QO_FUNC_H

#include "quant-opt/builder.h"

QO_BEGIN_C

// For code that is to know no op by its name.
#define QO_MODULE "builtin.module"
#define QO_FUNC "func.func"

//===--- Symbols ------------------------------------------------------------------------------===//

// A cache of symbol tables, each built when it is first needed. A pass that looks up symbols should
// be anchored on the module: on functions, it would build the module's table once for each.

// The builder's, which follows qo_func_create, qo_symbol_insert, qo_symbol_rename and qo_erase.
qo_symbols *qo_builder_symbols(qo_builder *b);
// For code that has no builder. The caller destroys it, and must not change symbols meanwhile.
qo_symbols *qo_symbols_create(void);
void qo_symbols_destroy(qo_symbols *symbols);
// In the module that is, or is nearest around, `from`. Null if there is none, or `name` is NULL.
MlirOperation qo_symbols_lookup(qo_symbols *symbols, MlirOperation from, const char *name);
MlirOperation qo_lookup(qo_builder *b, MlirOperation from, const char *name);

const char *qo_symbol_name(MlirOperation symbol);
bool qo_is_public(MlirOperation symbol);
void qo_set_public(qo_builder *b, MlirOperation symbol, bool is_public);
// Enters a symbol that was put into a module, by qo_clone for one, into the module's table. If its
// name is taken it gets a suffix _0, _1 ... Returns the name that it has now.
const char *qo_symbol_insert(qo_builder *b, MlirOperation symbol);
// The same for a new name. References to the symbol do not change.
const char *qo_symbol_rename(qo_builder *b, MlirOperation symbol, const char *name);
// The names that `op` and the ops within it refer to, in any attribute, once for each reference.
// NULL-terminated.
const char *const *qo_symbol_references(qo_arena *arena, MlirOperation op);

//===--- Functions ----------------------------------------------------------------------------===//

// A private function with an entry block that is still empty, where new ops go from now on. It is
// itself inserted where new ops went so far, and renamed if `name` is taken.
MlirOperation qo_func_create(qo_builder *b, const char *name, qo_types inputs, qo_types results);
// A private copy after `func`, renamed if `name` is taken.
MlirOperation qo_func_clone(qo_builder *b, MlirOperation func, const char *name);
MlirType qo_func_type(MlirOperation func);
// The only block of a function, if it ends in a return. Else null, also for any other op.
MlirBlock qo_straight_body(MlirOperation func);
// Ends the block where new ops go.
void qo_func_return(qo_builder *b, qo_values results);
// For a function of one block: makes the type agree with its arguments and with what it returns.
void qo_func_update_type(qo_builder *b, MlirOperation func);
// These keep the type and the attributes of the other arguments in step.
MlirValue qo_func_add_argument(qo_builder *b, MlirOperation func, MlirType type, MlirLocation loc);
void qo_func_erase_argument(qo_builder *b, MlirOperation func, int64_t index);

MlirAttribute qo_argument_attr(MlirOperation func, int64_t index, const char *name);
MlirAttribute qo_result_attr(MlirOperation func, int64_t index, const char *name);
// A null `value` removes the attribute.
void qo_set_argument_attr(qo_builder *b, MlirOperation func, int64_t index, const char *name,
                          MlirAttribute value);
void qo_set_result_attr(qo_builder *b, MlirOperation func, int64_t index, const char *name,
                        MlirAttribute value);

//===--- Calls --------------------------------------------------------------------------------===//

// For func.call and for any op whose row has `callee`. NULL or null for other ops.
const char *qo_callee_name(MlirOperation call);
MlirOperation qo_callee(qo_builder *b, MlirOperation call);
// A func.call.
MlirOperation qo_func_call(qo_builder *b, MlirOperation func, qo_values operands);

QO_END_C
#endif
