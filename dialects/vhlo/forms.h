// VHLO's types and attributes, described as data.
//
// Each is a wrapper around the plain type or attribute that it stands for: the one parameter of
// !vhlo.tensor_v1<2x!vhlo.f32_v1> is tensor<2xf32>. Its form says how that plain value splits into
// fields, and the fields say how it is written, as bytecode and as text. So that one piece of code
// serves types and attributes, a type travels inside a type attribute.
#ifndef QO_DIALECTS_VHLO_FORMS_H
#define QO_DIALECTS_VHLO_FORMS_H

#include "dialects/stablehlo/attrs.h"
#include "dialects/vhlo/version.h"
#include "quant-opt/bytecode.h"
#include "quant-opt/op.h"

// How a field is stored. Its value is always plain.
typedef enum {
  QO_VHLO_END,
  QO_VHLO_UNSIGNED, // These three are i64 attributes.
  QO_VHLO_SIGNED,
  QO_VHLO_CASE, // The number of an enumeration's case.
  QO_VHLO_DOUBLE,
  QO_VHLO_STRING,
  QO_VHLO_SHAPE, // [1, 2], written 1x2x.
  QO_VHLO_TYPE,
  QO_VHLO_ATTR,
  QO_VHLO_OPTIONAL_ATTR, // These three may be null, and differ in how the bytecode says so.
  QO_VHLO_FLAGGED_ATTR,
  QO_VHLO_ENCODING, // Its presence adds one to the form's code.
  QO_VHLO_INTEGER,  // These three are stored with their type.
  QO_VHLO_FLOAT,
  QO_VHLO_ELEMENTS,
  QO_VHLO_ENTRY,     // [key, value]
  QO_VHLO_LIST = 32, // Added to a kind, for an array attribute of such values.
} qo_vhlo_field;
#define QO_VHLO_MAX_FIELDS 8

typedef struct qo_vhlo_form qo_vhlo_form;
struct qo_vhlo_form {
  int64_t code;                                 // What it starts with in bytecode.
  qo_vhlo_field fields[QO_VHLO_MAX_FIELDS + 1]; // In the order of the bytecode.
  // The text after the mnemonic. $0 is the first field; what stands between % and the next field
  // is left out when that field is null.
  const char *syntax;
  qo_vhlo_version since; // 0 for the oldest.

  // False if `plain` is not of this form.
  bool (*split)(const qo_vhlo_form *form, MlirAttribute plain, MlirAttribute *out_fields);
  // Null if the fields make no valid value: they may come from a corrupt file.
  MlirAttribute (*join)(const qo_vhlo_form *form, MlirContext context, const MlirAttribute *fields);

  // For those two hooks, so that one pair serves many forms.
  const char *spelling;
  qo_hlo_enum enumeration;
  const char *const *cases; // In place of `enumeration`.
  bool (*holds)(MlirAttribute plain);
  const qo_attr_def *plain_row;
};

// The `details` of each row are its form. A plain value gets the first row that splits it.
extern const qo_attr_def *const qo_vhlo_attr_rows[];
extern const qo_type_def *const qo_vhlo_type_rows[];

// Null if VHLO has no such form. What the value holds is not checked: see qo_vhlo_admit_attr.
// Shardy's attributes, which keep versions of their own, stand within VHLO's as they are.
MlirAttribute qo_vhlo_wrap_attr(MlirAttribute plain);
MlirType qo_vhlo_wrap_type(MlirType plain);
// A custom call's `api_version`: an integer in StableHLO, but an enumeration here.
MlirAttribute qo_vhlo_wrap_api_version(MlirAttribute plain);
// What is not of VHLO comes back as it is.
MlirAttribute qo_vhlo_unwrap_attr(MlirAttribute attr);
MlirType qo_vhlo_unwrap_type(MlirType type);

// Decides what a target version can hold, once for each value. Start from {target, arena}.
typedef struct {
  qo_vhlo_version target;
  qo_arena *arena;
  qo_map admitted;
} qo_vhlo_gate;
// The wrapped value. Null if it, or anything within it, is not in the target.
MlirAttribute qo_vhlo_admit_attr(qo_vhlo_gate *gate, MlirAttribute plain, qo_error *error);
MlirType qo_vhlo_admit_type(qo_vhlo_gate *gate, MlirType plain, qo_error *error);
// Fails with "WHAT needs StableHLO ..." if the target is older than `since`.
bool qo_vhlo_require(const qo_vhlo_gate *gate, qo_vhlo_version since, const char *what,
                     qo_error *error);

// The hooks of all rows.
MlirAttribute qo_vhlo_parse_attr(qo_parser *p, const qo_attr_def *def, MlirType type);
void qo_vhlo_print_attr(qo_printer *p, MlirAttribute attr);
MlirType qo_vhlo_parse_type(qo_parser *p, const qo_type_def *def);
void qo_vhlo_print_type(qo_printer *p, MlirType type);
extern const qo_bytecode_codec qo_vhlo_codec;

#endif
