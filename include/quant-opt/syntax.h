// The primitives of custom syntax, for the `parse` and `print` hooks of ops, types and attributes.
//
// A qo_parse_ function that returns false has reported an error, and a hook that gets false returns
// at once. A qo_accept_ function consumes something only if it is there, and reports nothing.
#ifndef QO_SYNTAX_H
#define QO_SYNTAX_H

#include "quant-opt/rows.h"

QO_BEGIN_C

//===--- Parsing anything ---------------------------------------------------------------------===//

MlirContext qo_parser_context(qo_parser *p);
// Scratch memory that lasts until the hook returns.
qo_arena *qo_parser_arena(qo_parser *p);
// Both return false. The first reports at the next token, the second at the name of what is parsed.
bool qo_parse_error(qo_parser *p, const char *format, ...) QO_PRINTF(2);
bool qo_parse_error_at_name(qo_parser *p, const char *format, ...) QO_PRINTF(2);

// `token` is a keyword or one of ( ) [ ] { } < > , : = -> ? * + - | ...
bool qo_parse(qo_parser *p, const char *token);
bool qo_accept(qo_parser *p, const char *token);
// Any keyword. The text lasts until the hook returns.
bool qo_parse_keyword(qo_parser *p, const char **out_keyword);
bool qo_accept_keyword(qo_parser *p, const char **out_keyword);
// The bytes last until the hook returns, and are followed by a NUL.
bool qo_parse_string(qo_parser *p, MlirStringRef *out_bytes);
bool qo_accept_string(qo_parser *p, MlirStringRef *out_bytes);
// @name, as a string attribute.
bool qo_parse_symbol_name(qo_parser *p, MlirAttribute *out_name);
bool qo_parse_int(qo_parser *p, int64_t *out_value);
bool qo_parse_float(qo_parser *p, double *out_value);
// "1x?x3", or nothing at all. A size may be negative.
bool qo_parse_shape(qo_parser *p, qo_dims *out_shape);
// "1x?x3x", or nothing at all, before an element type.
bool qo_parse_shape_prefix(qo_parser *p, qo_dims *out_shape);
bool qo_parse_type(qo_parser *p, MlirType *out_type);
// One or more, with commas. The list lasts until the hook returns.
bool qo_parse_types(qo_parser *p, qo_types *out_types);
// With a `type` that is not null, the attribute is of that type and is written without it.
bool qo_parse_attr(qo_parser *p, MlirType type, MlirAttribute *out_attr);

// For what may be absent: these succeed with `*out_found` false then.
bool qo_parse_optional_int(qo_parser *p, int64_t *out_value, bool *out_found);
// This succeeds with null then.
bool qo_parse_optional_attr(qo_parser *p, MlirAttribute *out_attr);

//===--- Parsing an op ------------------------------------------------------------------------===//

// The parser gathers the op's operands, attributes, result types and regions.

const qo_op_def *qo_parser_row(qo_parser *p);
MlirLocation qo_parser_loc(qo_parser *p);

// Operands wait in a list until their types are known.
bool qo_parse_operand(qo_parser *p);
// Puts the operand at `position` of that list instead of its end.
bool qo_parse_operand_at(qo_parser *p, int64_t position);
bool qo_parse_optional_operand(qo_parser *p, bool *out_found);
// None or more, with commas.
bool qo_parse_operands(qo_parser *p);
int64_t qo_parser_waiting_operands(qo_parser *p);
// Takes as many operands from the front of the list as there are types, and adds them to the op.
// Operands that still wait when the hook returns are an error.
bool qo_parser_resolve(qo_parser *p, qo_types types);

void qo_parser_add_results(qo_parser *p, qo_types types);
// A null `value` adds nothing.
void qo_parser_set_attr(qo_parser *p, const char *name, MlirAttribute value);
MlirAttribute qo_parser_attr(qo_parser *p, const char *name);
// {...}, or `attributes {...}`, if there is one.
bool qo_parse_attr_dict(qo_parser *p);
bool qo_parse_attr_dict_with_keyword(qo_parser *p);
// loc(...), if there is one; else `*out_loc` keeps its value.
bool qo_parse_optional_loc(qo_parser *p, MlirLocation *out_loc);
void qo_parser_set_loc(qo_parser *p, MlirLocation loc);

// The arguments of the next region wait in a list too. This parses `%name`, or `%name: type` with
// attributes and a location, into `position` of that list.
bool qo_parse_argument(qo_parser *p, int64_t position, bool with_type);
void qo_parser_set_argument_type(qo_parser *p, int64_t position, MlirType type);
// Adds a region to the op. The list of arguments stays, for a second region with the same ones.
bool qo_parse_region(qo_parser *p, MlirRegion *out_region);
// Adds an empty region, which the hook fills.
MlirRegion qo_parser_add_region(qo_parser *p);
// All of an op that is written like func.func: its attributes `sym_name`, `sym_visibility`,
// `function_type`, `arg_attrs` and `res_attrs`, and its region, which may be empty.
bool qo_parse_function(qo_parser *p);
// An op in generic form, appended to `block`.
bool qo_parse_generic_op(qo_parser *p, MlirBlock block, MlirOperation *out_op);
// A bare op name, such as stablehlo.add.
bool qo_parse_op_name(qo_parser *p, const char **out_name);

//===--- Printing anything --------------------------------------------------------------------===//

void qo_print(qo_printer *p, const char *format, ...) QO_PRINTF(2);
// In quotes, with escapes.
void qo_print_string(qo_printer *p, MlirStringRef bytes);
void qo_print_symbol_name(qo_printer *p, const char *name);
// With the digits that it takes to read the same double back.
void qo_print_float(qo_printer *p, double value);
// "1x?x3"
void qo_print_shape(qo_printer *p, qo_dims shape);
void qo_print_type(qo_printer *p, MlirType type);
// With commas.
void qo_print_types(qo_printer *p, qo_types types);
void qo_print_attr(qo_printer *p, MlirAttribute attr);
void qo_print_attr_without_type(qo_printer *p, MlirAttribute attr);
// Scratch memory that lasts until the hook returns.
qo_arena *qo_printer_arena(qo_printer *p);

//===--- Printing an op -----------------------------------------------------------------------===//

void qo_print_value(qo_printer *p, MlirValue value);
// With commas.
void qo_print_values(qo_printer *p, qo_values values);
// "(operand types) -> result types"
void qo_print_op_type(qo_printer *p, MlirOperation op);
// " {...}" or " attributes {...}" with the op's attributes, inherent ones too, except for `elided`,
// which may be NULL. Nothing if none are left.
void qo_print_attr_dict(qo_printer *p, MlirOperation op, const char *const *elided);
void qo_print_attr_dict_with_keyword(qo_printer *p, MlirOperation op, const char *const *elided);
// "%name: type", then the dictionary `attrs`, which may be null, and the location.
void qo_print_argument(qo_printer *p, MlirValue argument, MlirAttribute attrs);
enum { QO_WITH_ARGUMENTS = 1, QO_WITH_TERMINATOR = 2, QO_WITH_EMPTY_BLOCK = 4 };
void qo_print_region(qo_printer *p, MlirRegion region, int parts);
// From the quoted name on, without results or location.
void qo_print_generic_op(qo_printer *p, MlirOperation op);
// A line break, and the op's own indentation.
void qo_print_newline(qo_printer *p);

QO_END_C
#endif
