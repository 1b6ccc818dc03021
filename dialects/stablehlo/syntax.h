// Custom syntax from a template in the op's row, which one parser and one printer follow:
//
//   " $operands, dims = $dims(permutation)$attrs : $signature"
//
// Text stands for itself. `<...>` is optional: it starts with a comma, and is printed if the op has
// the attribute that it names. `$operands` are all operands, and `$attrs` are the attributes that
// the template does not show. Any other `$name` is a qo_hlo_directive.
#ifndef QO_DIALECTS_STABLEHLO_SYNTAX_H
#define QO_DIALECTS_STABLEHLO_SYNTAX_H

#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

bool qo_hlo_parse(qo_parser *p);
void qo_hlo_print(qo_printer *p, MlirOperation op);

typedef struct {
  const char *name;
  // `$name(attribute)` stands for the value of one attribute.
  bool (*parse_value)(qo_parser *p, MlirAttribute *out_attr);
  void (*print_value)(qo_printer *p, MlirAttribute attr);
  // `$name` stands for types, or for the attributes that it `shows`.
  bool (*parse)(qo_parser *p);
  void (*print)(qo_printer *p, MlirOperation op);
  const char *const *shows;
} qo_hlo_directive;
// Ends with an empty row.
extern const qo_hlo_directive qo_hlo_directives[];

// "[1, 2]" for an array<i64: 1, 2>.
bool qo_hlo_parse_dims_attr(qo_parser *p, MlirAttribute *out_attr);
void qo_hlo_print_dims_attr(qo_printer *p, MlirAttribute attr);
// "(operand types) -> result types"
bool qo_hlo_parse_signature(qo_parser *p);
// Gives the operands and results their types from one that was parsed.
bool qo_hlo_resolve_signature(qo_parser *p, MlirType type);
// "{stride = [1, 1], pad = [[0, 0], [1, 1]], ...}"
bool qo_hlo_parse_window(qo_parser *p);
void qo_hlo_print_window(qo_printer *p, MlirOperation op);

// The ops that no template can describe.
bool qo_hlo_parse_constant(qo_parser *p);
void qo_hlo_print_constant(qo_printer *p, MlirOperation op);
bool qo_hlo_parse_reduce(qo_parser *p);
void qo_hlo_print_reduce(qo_printer *p, MlirOperation op);
bool qo_hlo_parse_while(qo_parser *p);
void qo_hlo_print_while(qo_printer *p, MlirOperation op);

#endif
