// Builds the ops of a formula while it reads the text. The texts are ours, so none is malformed.
#include "passes/convert/chlo_to_stablehlo/lowering.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name;
  MlirValue value;
} variable;

typedef struct {
  qo_builder *b;
  qo_hlo_extent *extent; // Numbers get the type of its value.
  const char *next;
  QO_LIST(variable) variables;
} reader;

static MlirValue read_expression(reader *r);
static MlirValue expand(qo_builder *b, qo_hlo_extent *extent, const qo_formula *formula,
                        qo_values operands);

//===--- Tokens -------------------------------------------------------------------------------===//

static bool take(reader *r, const char *token) {
  r->next += strspn(r->next, " ");
  if (!qo_str_starts_with(r->next, token)) return false;
  r->next += strlen(token);
  return true;
}

// NULL if no name comes next.
static const char *take_name(reader *r) {
  r->next += strspn(r->next, " ");
  if (*r->next < 'a' || *r->next > 'z') return NULL;
  size_t length = strspn(r->next, "abcdefghijklmnopqrstuvwxyz_0123456789");
  r->next += length;
  return qo_arena_copy(r->b->arena, r->next - length, length);
}

//===--- Values -------------------------------------------------------------------------------===//

static MlirValue read_number(reader *r) {
  char *end;
  MlirValue scalar = qo_build_hlo_scalar(r->b, qo_type(r->extent->like), strtod(r->next, &end));
  r->next = end;
  if (qo_rank(qo_type(r->extent->like)) == 0) return scalar;
  return qo_build_hlo_broadcast(r->b, scalar, QO_NO_DIMS, r->extent);
}

static MlirValue build_polynomial(qo_builder *b, MlirValue x, qo_values coefficients) {
  MlirValue sum = coefficients.at[coefficients.count - 1];
  for (int64_t i = coefficients.count - 2; i >= 0; --i)
    sum = qo_build_binary(b, "stablehlo.add", qo_build_binary(b, "stablehlo.multiply", sum, x),
                          coefficients.at[i]);
  return sum;
}

static MlirValue build_add_to_bits(qo_builder *b, MlirValue x, MlirValue steps) {
  steps = qo_build_hlo_convert(b, steps, qo_int_type(b->context, qo_bit_width(qo_type(x))));
  MlirValue bits =
      qo_build(b, "stablehlo.bitcast_convert", qo_type(steps), QO_VALUES(x), QO_NO_ATTRS);
  bits = qo_build_binary(b, "stablehlo.add", bits, steps);
  return qo_build(b, "stablehlo.bitcast_convert", qo_type(x), QO_VALUES(bits), QO_NO_ATTRS);
}

static MlirValue read_call(reader *r, const char *name) {
  QO_LIST(MlirValue) list = {0};
  do {
    MlirValue argument = read_expression(r);
    QO_PUSH(r->b->arena, &list, argument);
  } while (take(r, ","));
  take(r, ")");
  qo_values arguments = {list.at, list.count};
  if (qo_str_eq(name, "poly"))
    return build_polynomial(r->b, list.at[0], qo_values_slice(arguments, 1, list.count));
  if (qo_str_eq(name, "add_to_bits")) return build_add_to_bits(r->b, list.at[0], list.at[1]);
  const qo_formula *formula = qo_chlo_find_formula(name);
  if (formula) return expand(r->b, r->extent, formula, arguments);
  return qo_build(r->b, qo_arena_printf(r->b->arena, "stablehlo.%s", name), qo_type(list.at[0]),
                  arguments, QO_NO_ATTRS);
}

static MlirValue read_operand(reader *r) {
  if (take(r, "(")) {
    MlirValue value = read_expression(r);
    take(r, ")");
    return value;
  }
  const char *name = take_name(r);
  if (!name) return read_number(r);
  if (take(r, "(")) return read_call(r, name);
  int64_t i = r->variables.count - 1;
  while (!qo_str_eq(r->variables.at[i].name, name)) --i;
  return r->variables.at[i].value;
}

//===--- Operators ----------------------------------------------------------------------------===//

enum { COMPARISON, SUM, PRODUCT, OPERAND };

static const struct {
  const char *token, *meaning;
  int level;
} operators[] = {
    {"==", "EQ", COMPARISON},
    {"!=", "NE", COMPARISON},
    {"<", "LT", COMPARISON},
    {">", "GT", COMPARISON},
    {"+", "stablehlo.add", SUM},
    {"-", "stablehlo.subtract", SUM},
    {"*", "stablehlo.multiply", PRODUCT},
    {"/", "stablehlo.divide", PRODUCT},
};

static const char *take_operator(reader *r, int level) {
  for (int64_t i = 0; i < QO_COUNT(operators); ++i)
    if (operators[i].level == level && take(r, operators[i].token)) return operators[i].meaning;
  return NULL;
}

static MlirValue read_operators(reader *r, int level) {
  if (level == OPERAND) return read_operand(r);
  MlirValue x = read_operators(r, level + 1);
  for (const char *meaning; (meaning = take_operator(r, level));) {
    MlirValue y = read_operators(r, level + 1);
    x = level == COMPARISON ? qo_build_hlo_compare(r->b, meaning, NULL, x, y)
                            : qo_build_binary(r->b, meaning, x, y);
  }
  return x;
}

static MlirValue read_expression(reader *r) {
  MlirValue value = read_operators(r, COMPARISON);
  if (!take(r, "?")) return value;
  MlirValue chosen = read_expression(r);
  take(r, ":");
  return qo_build_hlo_select(r->b, value, chosen, read_expression(r));
}

//===--- Formulas -----------------------------------------------------------------------------===//

static MlirValue expand(qo_builder *b, qo_hlo_extent *extent, const qo_formula *formula,
                        qo_values operands) {
  bool is_f64 = qo_bit_width(qo_type(extent->like)) > 32;
  reader r = {b, extent, is_f64 && formula->f64_text ? formula->f64_text : formula->text, {0}};
  for (int64_t i = 0; i < operands.count; ++i)
    QO_PUSH(b->arena, &r.variables, (variable){i ? "y" : "x", operands.at[i]});
  while (strchr(r.next, ';')) {
    variable defined = {.name = take_name(&r)};
    take(&r, "=");
    defined.value = read_expression(&r);
    take(&r, ";");
    QO_PUSH(b->arena, &r.variables, defined);
  }
  return read_expression(&r);
}

MlirValue qo_chlo_build_formula(qo_builder *b, const qo_formula *formula, qo_values operands) {
  MlirValue *wide = QO_NEW(b->arena, MlirValue, operands.count);
  for (int64_t i = 0; i < operands.count; ++i) {
    wide[i] = operands.at[i];
    if (!formula->keeps_type && qo_bit_width(qo_type(wide[i])) < 32)
      wide[i] = qo_build_hlo_convert(b, wide[i], qo_f32_type(b->context));
  }
  return expand(b, &(qo_hlo_extent){.like = wide[0]}, formula, (qo_values){wide, operands.count});
}
