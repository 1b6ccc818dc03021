// From a tfr.call to the TF op that it names. What its operands and results mean is in a tfr.func
// without a body, whose name ends in one more underscore, or else in the op's row.
#include "dialects/tfr/expansion.h"

#include "dialects/tf/emit.h"
#include "lib/ir/limits.h"
#include "lib/ir/registry.h"
#include "lib/ir/validity.h"
#include "quant-opt/func.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

// On a call without a signature: the attributes that its last operands are.
#define NAMES_ATTR "tfr.names"

// The op that is being put together.
typedef struct {
  qo_expansion *expansion;
  qo_builder *b;
  MlirOperation call;
  const char *callee, *name;
  const qo_op_def *row; // NULL for an op that has none.
  QO_LIST(MlirValue) operands;
  MlirAttribute attrs;
  MlirAttribute derived; // From keys to the element types of operands.
  QO_LIST(MlirType) results;
  int64_t *result_counts; // For each result of the call.
} raised;

#define REFUSE(r, format, ...)                                                                     \
  qo_expansion_refuse((r)->expansion, (r)->call, "@%s " format, (r)->callee, __VA_ARGS__)

//===--- Names --------------------------------------------------------------------------------===//

// "tf__my_op" -> "tf.MyOp"
static const char *op_name_of(qo_arena *arena, const char *callee) {
  qo_string name = {0};
  qo_string_printf(arena, &name, "tf.");
  for (const char *c = callee + strlen("tf_"); *c; ++c) {
    bool starts_word = *c == '_' && islower((unsigned char)c[1]);
    qo_string_printf(arena, &name, "%c", starts_word ? toupper((unsigned char)*++c) : *c);
  }
  return name.text;
}

// So that @tf__conv2d will do for @tf__conv2_d.
static const qo_op_def *find_row(const char *name) {
  const qo_op_def *exact = qo_find_row(name, false);
  const qo_dialect_def *dialect;
  for (int64_t i = 0; !exact && (dialect = qo_registered_dialect(i)); ++i)
    for (const qo_op_def *const *table = dialect->op_tables; table && *table; ++table)
      for (const qo_op_def *row = *table; row->name; ++row)
        if (strcasecmp(row->name, name) == 0) return row;
  return exact;
}

//===--- Operands and attributes --------------------------------------------------------------===//

static bool is_known(MlirValue value) {
  MlirOperation list = qo_match(value, "tfr.build_list");
  if (!qo_tfr_is_list(qo_type(value)))
    return !QO_IS_NULL(qo_tfr_unwrap(value)) || !QO_IS_NULL(qo_tfr_constant_of(value));
  for (int64_t i = 0; i < qo_operand_count(list); ++i)
    if (QO_IS_NULL(qo_tfr_unwrap(qo_operand(list, i)))) return false;
  return !QO_IS_NULL(list);
}

// A number or a list of numbers becomes a constant.
static bool add_operand(raised *r, MlirValue value) {
  qo_builder *b = r->b;
  MlirOperation list = qo_tfr_is_list(qo_type(value)) ? qo_def(value) : (MlirOperation){0};
  for (int64_t i = 0; i < qo_operand_count(list); ++i) add_operand(r, qo_operand(list, i));
  if (!QO_IS_NULL(list)) return true;
  MlirValue tensor = qo_tfr_unwrap(value);
  if (QO_IS_NULL(tensor)) {
    MlirAttribute elements = qo_tfr_tensor_attr(b->arena, qo_tfr_constant_of(value));
    if (QO_IS_NULL(elements))
      return REFUSE(r, "needs a tensor, not %s", qo_attr_text(qo_tfr_constant_of(value)));
    tensor = qo_tf_const(b, elements);
  }
  QO_PUSH(b->arena, &r->operands, r->expansion->error ? qo_tfr_to_integers(b, tensor) : tensor);
  return true;
}

// Arithmetic on attributes is done in any width, but a row wants one.
static void set_attr(raised *r, const char *name, MlirAttribute value) {
  MlirContext context = r->b->context;
  const qo_inherent_def *def = qo_row_attr(r->row, name);
  if (def && def->kind && !def->kind->holds(value) && mlirAttributeIsAInteger(value))
    value = def->kind == &qo_i32_kind ? qo_i32_attr(context, qo_as_int(value))
                                      : qo_i64_attr(context, qo_as_int(value));
  r->attrs = qo_dict_with(context, r->attrs, name, value);
}

static bool add_results(raised *r, int64_t index, int64_t count, MlirType element) {
  if (count < 0 || count > qo_limit(r->b->context, QO_MAX_INLINED_OPS))
    return REFUSE(r, "cannot give %" PRId64 " tensors", count);
  r->result_counts[index] += count;
  for (int64_t i = 0; i < count; ++i) QO_PUSH(r->b->arena, &r->results, qo_unranked_type(element));
  return true;
}

//===--- By a signature -----------------------------------------------------------------------===//

static bool take_tensors(raised *r, MlirValue value, MlirType declared) {
  int64_t first = r->operands.count;
  if (!add_operand(r, value)) return false;
  if (first == r->operands.count) return true;
  MlirType element = qo_element_type(qo_type(r->operands.at[first]));
  // TensorFlow gives a list the elements of its first tensor.
  for (int64_t i = first + 1; i < r->operands.count && !r->expansion->error; ++i) {
    MlirValue *x = &r->operands.at[i];
    *x = qo_tf_cast_if_needed(r->b, *x, qo_with_element_type(qo_type(*x), element));
  }
  bool has_length = qo_tfr_is_list(declared) && qo_tfr_key(declared, 1);
  const char *key = qo_tfr_key(declared, has_length ? 1 : 0);
  MlirContext context = r->b->context;
  if (has_length)
    r->derived = qo_dict_with(context, r->derived, qo_tfr_key(declared, 0),
                              qo_i64_attr(context, r->operands.count - first));
  if (key && QO_IS_NULL(qo_dict_get(r->derived, key)))
    r->derived = qo_dict_with(context, r->derived, key, mlirTypeAttrGet(element));
  return true;
}

static bool take_attr(raised *r, MlirOperation signature, int64_t index) {
  const char *name = qo_tfr_parameter_name(signature, index);
  MlirAttribute value = index < qo_operand_count(r->call)
                            ? qo_tfr_constant_of(qo_operand(r->call, index))
                            : qo_argument_attr(signature, index, "tfr.default");
  if (QO_IS_NULL(value)) return REFUSE(r, "needs the attribute '%s'", name);
  if (qo_str_eq(qo_as_string(qo_argument_attr(signature, index, "tfr.type")), "tensor") &&
      !QO_IS_NULL(qo_tfr_tensor_attr(r->b->arena, value)))
    value = qo_tfr_tensor_attr(r->b->arena, value);
  r->derived = qo_dict_with(r->b->context, r->derived, name, value);
  // An op with a row holds no attribute that its types imply.
  if (!r->row || qo_row_attr(r->row, name)) set_attr(r, name, value);
  return true;
}

// Null for a key that stands for nothing. Those such as i32_ are the type that they spell.
static MlirAttribute resolve_key(const raised *r, const char *key) {
  if (!key) return (MlirAttribute){0};
  MlirAttribute value = qo_dict_get(r->derived, key);
  if (!QO_IS_NULL(value) || qo_str_index(key, QO_NAMES("i1_", "i32_", "i64_", "f32_")) < 0)
    return value;
  return mlirTypeAttrGet(
      mlirTypeParseGet(r->b->context, mlirStringRefCreate(key, strlen(key) - 1)));
}

static bool declare_results(raised *r, int64_t index, MlirType declared) {
  bool has_length = qo_tfr_is_list(declared) && qo_tfr_key(declared, 1);
  MlirAttribute types = resolve_key(r, qo_tfr_key(declared, has_length ? 1 : 0));
  MlirAttribute length = resolve_key(r, qo_tfr_key(declared, 0));
  bool is_mixed =
      qo_tfr_is_list(declared) && !has_length && !QO_IS_NULL(types) && mlirAttributeIsAArray(types);
  bool has_count = is_mixed || qo_tfr_is_tensor(declared) ||
                   (has_length && !QO_IS_NULL(length) && mlirAttributeIsAInteger(length));
  for (int64_t i = 0; i < (is_mixed ? qo_list_size(types) : 1); ++i) {
    MlirType element = qo_as_type(is_mixed ? qo_attr_at(types, i) : types);
    if (QO_IS_NULL(element) || !has_count)
      return REFUSE(r, "gives %s, whose keys no operand or attribute explains",
                    qo_type_text(declared));
    if (!add_results(r, index, has_length ? qo_as_int(length) : 1, element)) return false;
  }
  return true;
}

static bool follow_signature(raised *r, MlirOperation signature) {
  qo_types inputs = qo_function_inputs(r->b->arena, qo_func_type(signature));
  qo_types outputs = qo_function_results(r->b->arena, qo_func_type(signature));
  bool fits =
      qo_operand_count(r->call) <= inputs.count && qo_result_count(r->call) == outputs.count;
  for (int64_t i = 0; fits && i < outputs.count; ++i)
    fits = qo_type_row(outputs.at[i]) == qo_type_row(qo_result_type(r->call, i));
  for (int64_t i = qo_operand_count(r->call); fits && i < inputs.count; ++i)
    fits = !qo_tfr_is_tensor(inputs.at[i]) && !qo_tfr_is_list(inputs.at[i]);
  if (!fits) return REFUSE(r, "is not called as @%s says", qo_symbol_name(signature));

  for (int64_t i = 0; i < inputs.count; ++i) {
    bool is_attr = !qo_tfr_is_tensor(inputs.at[i]) && !qo_tfr_is_list(inputs.at[i]);
    if (is_attr ? !take_attr(r, signature, i)
                : !take_tensors(r, qo_operand(r->call, i), inputs.at[i]))
      return false;
  }
  for (int64_t i = 0; i < outputs.count; ++i)
    if (!declare_results(r, i, outputs.at[i])) return false;
  return true;
}

//===--- By a row -----------------------------------------------------------------------------===//

// What a row leaves to the types of its results.
typedef struct {
  MlirType element;
  int64_t list_length;
} result_hints;

static bool gives_list(MlirOperation call) {
  for (int64_t i = 0; i < qo_result_count(call); ++i)
    if (qo_tfr_is_list(qo_result_type(call, i))) return true;
  return false;
}

// A row lists its attributes in another order than TensorFlow's signature does, so only a single
// one can go without its name.
static bool take_unnamed(raised *r, MlirValue operand, result_hints *hints) {
  MlirAttribute value = qo_tfr_constant_of(operand);
  const qo_inherent_def *attrs = r->row->attrs;
  if (QO_IS_NULL(value)) return REFUSE(r, "gets more tensors than '%s' takes", r->name);
  if (mlirAttributeIsAType(value) && QO_IS_NULL(hints->element))
    hints->element = qo_as_type(value);
  else if (mlirAttributeIsAInteger(value) && gives_list(r->call) && hints->list_length < 0)
    hints->list_length = qo_as_int(value);
  else if (attrs && attrs[0].name && !attrs[1].name &&
           QO_IS_NULL(qo_dict_get(r->attrs, attrs->name)))
    set_attr(r, attrs->name, value);
  else
    return REFUSE(r, "gets %s, but " NAMES_ATTR " does not say which attribute that is",
                  qo_attr_text(value));
  return true;
}

static bool follow_row(raised *r) {
  MlirAttribute names = qo_attr(r->call, NAMES_ATTR);
  int64_t next = 0, first_named = qo_operand_count(r->call) - qo_list_size(names);
  for (const qo_value_def *def = r->row->operands; def && def->name; ++def) {
    if (next < first_named) {
      if (!add_operand(r, qo_operand(r->call, next))) return false;
      ++next;
    } else if (def->arity == QO_SINGLE) {
      return REFUSE(r, "needs the operand '%s'", def->name);
    }
  }
  result_hints hints = {.list_length = -1};
  for (; next < first_named; ++next)
    if (!take_unnamed(r, qo_operand(r->call, next), &hints)) return false;
  for (int64_t i = 0; i < qo_list_size(names); ++i) {
    const char *name = qo_as_string(qo_attr_at(names, i));
    MlirAttribute value = qo_tfr_constant_of(qo_operand(r->call, first_named + i));
    if (!qo_row_attr(r->row, name) || QO_IS_NULL(value))
      return REFUSE(r, "names %s, which is no attribute of '%s', or gets no value",
                    qo_attr_text(qo_attr_at(names, i)), r->name);
    set_attr(r, name, value);
  }

  if (QO_IS_NULL(hints.element))
    hints.element = r->operands.count ? qo_element_type(qo_type(r->operands.at[0]))
                                      : qo_f32_type(r->b->context);
  const qo_value_def *def = r->row->results;
  for (int64_t i = 0; i < qo_result_count(r->call); ++i, ++def) {
    bool is_list = qo_tfr_is_list(qo_result_type(r->call, i));
    if (!def || !def->name) return REFUSE(r, "gives more results than '%s' has", r->name);
    if (is_list && hints.list_length < 0)
      return REFUSE(r, "needs the number of the results '%s'", def->name);
    if (!add_results(r, i, is_list ? hints.list_length : 1, hints.element)) return false;
  }
  return true;
}

//===--- The op -------------------------------------------------------------------------------===//

// Those that are written on the call itself.
static bool take_written_attrs(raised *r) {
  QO_FOR_EACH_OF(attr, qo_op_attrs(r->b->arena, r->call)) {
    if (qo_str_eq(attr.name, "callee") || qo_str_eq(attr.name, NAMES_ATTR)) continue;
    if (r->row && !qo_row_attr(r->row, attr.name) && !qo_tfr_is_inherited(attr.name))
      return REFUSE(r, "has '%s', which is no attribute of '%s'", attr.name, r->name);
    set_attr(r, attr.name, attr.value);
  }
  return true;
}

static bool has_enough(const qo_value_def *def, int64_t count) {
  for (; def && def->name; ++def)
    if (def->arity == QO_SINGLE) --count;
  return count >= 0;
}

// What an `infer` hook relies on. The op cannot be verified before its result types are known.
static bool fits_row(const raised *r, MlirOperation op, qo_error *error) {
  if (!has_enough(r->row->operands, r->operands.count) ||
      !has_enough(r->row->results, r->results.count))
    return qo_fail(error, "that has more operands or results");
  for (const qo_inherent_def *def = r->row->attrs; def && def->name; ++def) {
    MlirAttribute value = qo_attr(op, def->name);
    if (QO_IS_NULL(value) && def->presence == QO_REQUIRED)
      return qo_fail(error, "that needs the attribute '%s'", def->name);
    if (!QO_IS_NULL(value) && def->kind && !def->kind->holds(value))
      return qo_fail(error, "'%s' must be %s, but is %s", def->name, def->kind->summary,
                     qo_attr_text(value));
  }
  return true;
}

static bool infer_results(raised *r, MlirOperation op) {
  qo_error error;
  if (!fits_row(r, op, &error) || (r->row->infer && !r->row->infer(op, r->results.at, &error)))
    return REFUSE(r, "does not fit '%s': %s", r->name, error.message);
  for (int64_t i = 0; i < r->results.count; ++i)
    qo_set_type(r->b, qo_result(op, i), r->results.at[i]);
  return qo_check_validity(op, &error) || REFUSE(r, "makes an invalid op: %s", error.message);
}

static bool build(raised *r, bool infers) {
  qo_builder *b = r->b;
  MlirAttribute value = qo_dict_get(r->attrs, "value");
  if (r->row && (r->row->traits & QO_CONSTANT) && r->results.count == 1 && !QO_IS_NULL(value) &&
      !QO_IS_NULL(qo_tfr_tensor_attr(b->arena, value))) {
    set_attr(r, "value", qo_tfr_tensor_attr(b->arena, value));
    r->results.at[0] = mlirAttributeGetType(qo_dict_get(r->attrs, "value"));
  }
  MlirOperation op = qo_create(b, r->name, (qo_types){r->results.at, r->results.count},
                               (qo_values){r->operands.at, r->operands.count},
                               qo_dict_entries(b->arena, r->attrs));
  if (infers && r->row && !infer_results(r, op)) {
    qo_erase(b, op);
    return false;
  }
  qo_values results = qo_results(b->arena, op);
  for (int64_t i = 0, first = 0; i < qo_result_count(r->call); first += r->result_counts[i++]) {
    MlirValue old = qo_result(r->call, i);
    MlirValue wrapped =
        qo_tfr_is_list(qo_type(old))
            ? qo_tfr_wrap_list(b, qo_values_slice(results, first, first + r->result_counts[i]))
            : qo_tfr_wrap(b, results.at[first]);
    qo_set_type(b, wrapped, qo_type(old));
    qo_replace_uses(b, old, wrapped);
  }
  return qo_erase(b, r->call);
}

bool qo_raise_call(qo_expansion *x, MlirOperation call) {
  qo_builder *b = x->b;
  const char *callee = qo_as_symbol(qo_attr(call, "callee"));
  if (!qo_str_starts_with(callee, "tf__")) return false;
  for (int64_t i = 0; i < qo_operand_count(call); ++i)
    if (!is_known(qo_operand(call, i))) return false;
  raised r = {x,
              b,
              call,
              callee,
              op_name_of(b->arena, callee),
              .result_counts = QO_NEW(b->arena, int64_t, qo_result_count(call))};
  r.row = find_row(r.name);
  if (r.row) r.name = r.row->name;
  MlirOperation signature =
      qo_find_tfr_func(x->library, x->user, qo_arena_printf(b->arena, "%s_", callee));
  if (QO_IS_NULL(signature))
    return r.row && take_written_attrs(&r) && follow_row(&r) && build(&r, true);
  return take_written_attrs(&r) && follow_signature(&r, signature) && build(&r, x->error);
}
