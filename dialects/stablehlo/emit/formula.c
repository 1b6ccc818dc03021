// Emits the ops of a formula while it reads the text.
#include "quant-opt/emit.h"

#include "dialects/stablehlo/emit/functions.h"
#include "dialects/stablehlo/ops.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPERANDS = 3 };

// After its first mistake, a reader is at the end of the text and emits nothing more.
typedef struct {
  qo_builder *b;
  const char *text, *next;
  QO_LIST(qo_term) terms;
  bool failed;
} reader;

static qo_term read_expression(reader *r);

static qo_term fail(reader *r, const char *problem, const char *what) {
  if (!r->failed) qo_error_at(r->b->loc, "the formula \"%s\" %s '%s'", r->text, problem, what);
  r->failed = true;
  r->next = "";
  return (qo_term){0};
}

//===--- Tokens -------------------------------------------------------------------------------===//

static bool take(reader *r, const char *token) {
  r->next += strspn(r->next, " ");
  if (!qo_str_starts_with(r->next, token)) return false;
  r->next += strlen(token);
  return true;
}

static void expect(reader *r, const char *token) {
  if (!take(r, token)) fail(r, "lacks a", token);
}

// Empty if no name comes next.
static const char *take_name(reader *r) {
  r->next += strspn(r->next, " ");
  size_t length = 0;
  if (!isdigit((unsigned char)*r->next))
    length = strspn(r->next, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
  r->next += length;
  return qo_arena_copy(r->b->arena, r->next - length, length);
}

//===--- Calls --------------------------------------------------------------------------------===//

static MlirValue call_function(qo_builder *b, const qo_hlo_function *function, qo_values operands) {
  MlirType type = qo_type(operands.at[0]);
  bool widens = !function->keeps_type && qo_bit_width(type) < 32;
  qo_term terms[MAX_OPERANDS] = {{"x"}, {"y"}, {"z"}};
  for (int64_t i = 0; i < operands.count; ++i)
    terms[i].value = widens ? qo_emit_widened(b, operands.at[i]) : operands.at[i];
  const char *text = function->text;
  if (qo_bit_width(type) > 32 && function->f64_text) text = function->f64_text;
  if (qo_is_complex(type) && function->complex_text) text = function->complex_text;
  MlirValue result = qo_emit_formula(b, text, terms, operands.count);
  return !QO_IS_NULL(result) && qo_is_float(qo_type(result)) ? qo_emit_convert(b, result, type)
                                                             : result;
}

static bool is_elementwise_op(const char *name, int64_t operand_count) {
  for (const qo_op_def *row = qo_hlo_elementwise_ops; row->name; ++row) {
    if (!qo_str_eq(row->name + strlen("stablehlo."), name)) continue;
    int64_t count = 0;
    while (row->operands[count].name) ++count;
    return count == operand_count;
  }
  return false;
}

MlirValue qo_emit_apply(qo_builder *b, const char *name, qo_values operands) {
  const qo_hlo_function *function = qo_hlo_find_function(name);
  if (operands.count < 1 || operands.count > MAX_OPERANDS ||
      !(function || is_elementwise_op(name, operands.count))) {
    qo_error_at(b->loc, "no elementwise function '%s' takes %d operands", name,
                (int)operands.count);
    return (MlirValue){0};
  }
  MlirValue values[MAX_OPERANDS];
  memcpy(values, operands.at, (size_t)operands.count * sizeof *values);
  // The bounds of a clamp may stay scalars.
  bool has_scalar_bounds =
      qo_str_eq(name, "clamp") && qo_value_rank(values[0]) == 0 && qo_value_rank(values[2]) == 0;
  if (!has_scalar_bounds) qo_emit_align(b, values, operands.count, false);
  operands.at = values;
  return function ? call_function(b, function, operands)
                  : qo_emit(b, name, QO_INFER, operands, QO_NO_ATTRS);
}

static MlirValue bitcast(qo_builder *b, MlirValue x, MlirType element) {
  return qo_emit(b, "bitcast_convert", qo_with_element_type(qo_type(x), qo_element_type(element)),
                 QO_VALUES(x), QO_NO_ATTRS);
}

// `name` is a function, or in capitals a comparison.
static MlirValue emit_call(qo_builder *b, const char *name, qo_values x) {
  if (x.count == 1 && qo_str_eq(name, "bits"))
    return bitcast(b, x.at[0], qo_int_type(b->context, qo_bit_width(qo_type(x.at[0]))));
  if (x.count != 2) return qo_emit_apply(b, name, x);
  if (qo_str_eq(name, "bitcast")) return bitcast(b, x.at[0], qo_type(x.at[1]));
  if (qo_str_eq(name, "convert")) return qo_emit_convert(b, x.at[0], qo_type(x.at[1]));
  if (qo_str_index(name, QO_NAMES("EQ", "NE", "LT", "LE", "GT", "GE")) >= 0)
    return qo_emit_compare(b, name, x.at[0], x.at[1]);
  return qo_emit_apply(b, name, x);
}

static qo_term call(reader *r, const char *name, const qo_term *arguments, int64_t count) {
  if (r->failed) return (qo_term){0};
  MlirValue like = r->terms.at[0].value, *values = QO_NEW(r->b->arena, MlirValue, count);
  int64_t first = qo_str_eq(name, "select") ? 1 : 0; // A condition says nothing of the type.
  for (int64_t i = first; i < count; ++i)
    if (!QO_IS_NULL(arguments[i].value)) like = arguments[i].value;
  for (int64_t i = 0; i < count; ++i) {
    values[i] = arguments[i].value;
    if (!QO_IS_NULL(values[i])) continue;
    values[i] = qo_str_eq(name, "clamp") ? qo_emit_scalar(r->b, qo_type(like), arguments[i].number)
                                         : qo_emit_filled(r->b, like, arguments[i].number);
  }
  MlirValue result = emit_call(r->b, name, (qo_values){values, count});
  return QO_IS_NULL(result) ? fail(r, "cannot call", name) : (qo_term){.value = result};
}

static qo_term combine(reader *r, const char *name, qo_term x, qo_term y) {
  if (QO_IS_NULL(x.value) && QO_IS_NULL(y.value)) {
    if (qo_str_eq(name, "add")) return (qo_term){.number = x.number + y.number};
    if (qo_str_eq(name, "subtract")) return (qo_term){.number = x.number - y.number};
    if (qo_str_eq(name, "multiply")) return (qo_term){.number = x.number * y.number};
    if (qo_str_eq(name, "divide")) return (qo_term){.number = x.number / y.number};
  }
  return call(r, name, (qo_term[]){x, y}, 2);
}

static qo_term read_call(reader *r, const char *name) {
  QO_LIST(qo_term) arguments = {0};
  do {
    qo_term argument = read_expression(r);
    QO_PUSH(r->b->arena, &arguments, argument);
  } while (take(r, ","));
  expect(r, ")");
  if (!qo_str_eq(name, "poly") || arguments.count < 2)
    return call(r, name, arguments.at, arguments.count);
  qo_term sum = arguments.at[arguments.count - 1];
  for (int64_t i = arguments.count - 2; i >= 1; --i)
    sum = combine(r, "add", combine(r, "multiply", sum, arguments.at[0]), arguments.at[i]);
  return sum;
}

//===--- Expressions --------------------------------------------------------------------------===//

static qo_term read_number(reader *r) {
  char *end;
  double number = strtod(r->next, &end);
  if (end == r->next) return fail(r, "lacks an operand before", r->next);
  r->next = end;
  return (qo_term){.number = number};
}

static qo_term read_operand(reader *r) {
  if (take(r, "(")) {
    qo_term inner = read_expression(r);
    expect(r, ")");
    return inner;
  }
  if (take(r, "!")) return call(r, "not", (qo_term[]){read_operand(r)}, 1);
  if (take(r, "-")) {
    qo_term x = read_operand(r);
    return QO_IS_NULL(x.value) ? (qo_term){.number = -x.number} : call(r, "negate", &x, 1);
  }
  const char *name = take_name(r);
  if (!*name) return read_number(r);
  if (take(r, "(")) return read_call(r, name);
  for (int64_t i = r->terms.count - 1; i >= 0; --i)
    if (qo_str_eq(r->terms.at[i].name, name)) return r->terms.at[i];
  if (qo_str_eq(name, "inf")) return (qo_term){.number = INFINITY};
  if (qo_str_eq(name, "pi")) return (qo_term){.number = M_PI};
  return fail(r, "has the unknown name", name);
}

enum { EITHER, BOTH, EQUALITY, ORDER, SUM, PRODUCT, OPERAND };

static const char *take_operator(reader *r, int level) {
  static const struct {
    const char *token, *name;
    int level;
  } operators[] = {{"||", "or", EITHER},       {"&&", "and", BOTH},        {"==", "EQ", EQUALITY},
                   {"!=", "NE", EQUALITY},     {"<=", "LE", ORDER},        {">=", "GE", ORDER},
                   {"<", "LT", ORDER},         {">", "GT", ORDER},         {"+", "add", SUM},
                   {"-", "subtract", SUM},     {"*", "multiply", PRODUCT}, {"/", "divide", PRODUCT},
                   {"%", "remainder", PRODUCT}};
  for (int64_t i = 0; i < QO_COUNT(operators); ++i)
    if (operators[i].level == level && take(r, operators[i].token)) return operators[i].name;
  return NULL;
}

static qo_term read_operators(reader *r, int level) {
  if (level == OPERAND) return read_operand(r);
  qo_term x = read_operators(r, level + 1);
  for (const char *name; (name = take_operator(r, level));)
    x = combine(r, name, x, read_operators(r, level + 1));
  return x;
}

static qo_term read_expression(reader *r) {
  qo_term condition = read_operators(r, EITHER);
  if (!take(r, "?")) return condition;
  qo_term chosen = read_expression(r);
  expect(r, ":");
  return call(r, "select", (qo_term[]){condition, chosen, read_expression(r)}, 3);
}

MlirValue qo_emit_formula(qo_builder *b, const char *text, const qo_term *terms, int64_t count) {
  reader r = {b, text, text};
  if (count < 1 || QO_IS_NULL(terms[0].value))
    fail(&r, "needs a value as its first term", count < 1 ? "" : terms[0].name);
  for (int64_t i = 0; i < count; ++i) QO_PUSH(b->arena, &r.terms, terms[i]);
  while (strchr(r.next, ';')) {
    const char *name = take_name(&r);
    expect(&r, "=");
    qo_term defined = read_expression(&r);
    defined.name = name;
    QO_PUSH(b->arena, &r.terms, defined);
    expect(&r, ";");
  }
  qo_term result = read_expression(&r);
  if (*r.next) fail(&r, "lacks an operator before", r.next);
  if (r.failed) return (MlirValue){0};
  return QO_IS_NULL(result.value) ? qo_emit_filled(b, terms[0].value, result.number) : result.value;
}
