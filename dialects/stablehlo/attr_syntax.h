// The two shapes that most attributes of StableHLO and CHLO have: enumerations and records.
#ifndef QO_DIALECTS_STABLEHLO_ATTR_SYNTAX_H
#define QO_DIALECTS_STABLEHLO_ATTR_SYNTAX_H

#include "dialects/stablehlo/attrs.h"
#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

// "[1, 2]", with `?` for QO_DYNAMIC.
bool qo_hlo_parse_list(qo_parser *p, qo_dims *out_values);
void qo_hlo_print_list(qo_printer *p, qo_dims values);

//===--- Enumerations -------------------------------------------------------------------------===//

// The one parameter of such an attribute is the name of its case.
typedef struct {
  const char *const *cases;
  int64_t first_number;
  bool in_brackets; // #dialect.mnemonic<CASE>, and not #dialect<mnemonic CASE>
} qo_hlo_enumeration;

#define QO_HLO_ENUM_ROW(dialect, mnemonic, ...)                                                    \
  {                                                                                                \
    dialect, mnemonic, qo_hlo_parse_enum, qo_hlo_print_enum,                                       \
        .details = &(const qo_hlo_enumeration) {                                                   \
      .cases = __VA_ARGS__                                                                         \
    }                                                                                              \
  }
MlirAttribute qo_hlo_parse_enum(qo_parser *p, const qo_attr_def *def, MlirType type);
void qo_hlo_print_enum(qo_printer *p, MlirAttribute attr);
// The bare name of a case. Null after an error.
MlirAttribute qo_hlo_parse_case(qo_parser *p, const qo_attr_def *def);

// Indexed by qo_hlo_enum.
extern const qo_attr_def qo_hlo_enum_rows[];
#define QO_HLO_DIRECTIONS QO_NAMES("EQ", "NE", "GE", "GT", "LE", "LT")
#define QO_HLO_COMPARISON_TYPES QO_NAMES("NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED")
#define QO_HLO_PRECISIONS QO_NAMES("DEFAULT", "HIGH", "HIGHEST")

//===--- Records ------------------------------------------------------------------------------===//

// <name = value, ...>, with one parameter for each field.
typedef struct {
  const char *name;
  enum {
    QO_HLO_INT_FIELD,
    QO_HLO_LIST_FIELD,
    QO_HLO_FLOAT_FIELD,
    QO_HLO_BOOL_FIELD,
    QO_HLO_TYPE_FIELD,
    QO_HLO_MODE_FIELD,
  } kind;
} qo_hlo_field;

typedef struct {
  const qo_hlo_field *fields;
  bool omits_zeros; // A number that is zero, or a list that is empty, need not be written.
  bool (*check)(MlirAttribute attr, qo_error *error);
} qo_hlo_record;

#define QO_HLO_FIELDS(...) ((const qo_hlo_field[]){__VA_ARGS__, {0}})
#define QO_HLO_RECORD_ROW(dialect, mnemonic, ...)                                                  \
  {                                                                                                \
    dialect, mnemonic, qo_hlo_parse_record, qo_hlo_print_record,                                   \
        .details = &(const qo_hlo_record) {                                                        \
      .fields = __VA_ARGS__                                                                        \
    }                                                                                              \
  }
MlirAttribute qo_hlo_parse_record(qo_parser *p, const qo_attr_def *def, MlirType type);
void qo_hlo_print_record(qo_printer *p, MlirAttribute attr);
// The same without the opening bracket; the second leaves out the closing one too.
MlirAttribute qo_hlo_parse_fields(qo_parser *p, const qo_attr_def *def);
void qo_hlo_print_fields(qo_printer *p, MlirAttribute attr);

//===--- The rest -----------------------------------------------------------------------------===//

// "[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]". Null after an error.
MlirAttribute qo_hlo_parse_conv_layouts(qo_parser *p);
void qo_hlo_print_conv_layouts(qo_printer *p, MlirAttribute attr);

// The old spelling of qo_hlo_bounds_row.
extern const qo_attr_def qo_hlo_type_extensions_row;
extern const qo_type_def qo_hlo_token_row;

#endif
