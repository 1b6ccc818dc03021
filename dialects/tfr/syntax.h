// The custom forms of the tfr dialect's ops.
#ifndef QO_DIALECTS_TFR_SYNTAX_H
#define QO_DIALECTS_TFR_SYNTAX_H

#include "quant-opt/syntax.h"

// (%a, %b) {...} : (types) -> types, after `@callee` if the row lists that attribute.
bool qo_tfr_parse_like_call(qo_parser *p);
void qo_tfr_print_like_call(qo_printer *p, MlirOperation op);

// %a, %b {...} -> type. The operands have the type, without keys, whose row is the op's `details`.
bool qo_tfr_parse_query(qo_parser *p);
void qo_tfr_print_query(qo_printer *p, MlirOperation op);
bool qo_tfr_is_plain_query(MlirOperation op);

// f32 -> !tfr.attr
bool qo_tfr_parse_constant(qo_parser *p);
void qo_tfr_print_constant(qo_printer *p, MlirOperation op);

// %list[%index] : (types) -> type
bool qo_tfr_parse_get_element(qo_parser *p);
void qo_tfr_print_get_element(qo_printer *p, MlirOperation op);

#endif
