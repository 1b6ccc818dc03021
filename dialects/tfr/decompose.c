// From an op to a call of its definition: operands become tensors and lists, and attributes become
// constants.
#include "dialects/tfr/expansion.h"

#include "quant-opt/func.h"

#include <ctype.h>
#include <inttypes.h>

const char *qo_definition_name(qo_arena *arena, const char *op_name) {
  qo_string name = {0};
  qo_string_printf(arena, &name, isupper((unsigned char)*op_name) ? "tf_" : "tf__");
  for (const char *c = op_name; *c; ++c)
    qo_string_printf(arena, &name, "%s%c", isupper((unsigned char)*c) ? "_" : "",
                     tolower((unsigned char)*c));
  return name.text;
}

// The operands or the results of an op, beside the types that its definition has for them.
typedef struct {
  qo_types declared, actual;
  qo_span *spans; // For each declared tensor or list.
} side;

typedef struct {
  qo_expansion *expansion;
  MlirOperation op, definition;
  MlirAttribute attrs;
  side inputs, outputs;
} binding;

// -1 unless an attribute gives it: a count, or a list of types.
static int64_t stated_length(MlirAttribute attrs, MlirType list) {
  const char *key;
  for (int64_t i = 0; (key = qo_tfr_key(list, i)); ++i) {
    MlirAttribute value = qo_dict_get(attrs, key);
    if (QO_IS_NULL(value)) continue;
    if (mlirAttributeIsAInteger(value)) return qo_as_int(value);
    if (mlirAttributeIsAArray(value)) return qo_list_size(value);
  }
  return -1;
}

// Lists of no stated length share what is left.
static bool divide(MlirAttribute attrs, side *s) {
  int64_t left = s->actual.count, open_lists = 0;
  for (int64_t i = 0; i < s->declared.count; ++i) {
    MlirType type = s->declared.at[i];
    int64_t count = qo_tfr_is_list(type)     ? stated_length(attrs, type)
                    : qo_tfr_is_tensor(type) ? 1
                                             : 0;
    if (count > left) return false;
    s->spans[i].count = count;
    if (count < 0)
      ++open_lists;
    else
      left -= count;
  }
  if (open_lists ? left % open_lists != 0 : left != 0) return false;
  for (int64_t i = 0, first = 0; i < s->declared.count; first += s->spans[i++].count) {
    s->spans[i].first = first;
    if (s->spans[i].count < 0) s->spans[i].count = left / QO_MAX(open_lists, 1);
  }
  return true;
}

// What a key stands for: the element type of a tensor, or in <N, T> the length of a list.
static MlirAttribute derive_from(const side *s, const char *name) {
  for (int64_t i = 0; i < s->declared.count; ++i) {
    MlirType type = s->declared.at[i];
    bool has_length = qo_tfr_is_list(type) && qo_tfr_key(type, 1);
    if (has_length && qo_str_eq(qo_tfr_key(type, 0), name))
      return qo_i64_attr(mlirTypeGetContext(type), s->spans[i].count);
    if (s->spans[i].count > 0 && qo_str_eq(qo_tfr_key(type, has_length ? 1 : 0), name))
      return mlirTypeAttrGet(qo_element_type(s->actual.at[s->spans[i].first]));
  }
  return (MlirAttribute){0};
}

// Importers drop the attributes that types imply, so those come before the default.
static MlirAttribute value_of(const binding *c, int64_t parameter) {
  const char *name = qo_tfr_parameter_name(c->definition, parameter);
  MlirAttribute value = qo_dict_get(c->attrs, name);
  if (QO_IS_NULL(value)) value = derive_from(&c->inputs, name);
  if (QO_IS_NULL(value)) value = derive_from(&c->outputs, name);
  if (QO_IS_NULL(value) && qo_str_eq(name, "out_type") && c->outputs.actual.count > 0)
    value = mlirTypeAttrGet(qo_element_type(c->outputs.actual.at[0]));
  return QO_IS_NULL(value) ? qo_argument_attr(c->definition, parameter, "tfr.default") : value;
}

// One that the definition ignored would be lost in silence. A type only repeats those of the op.
static bool check_attr(const binding *c, qo_named_attr attr) {
  if (qo_tfr_is_inherited(attr.name) || qo_has_attr(c->definition, attr.name) ||
      mlirAttributeIsAType(attr.value))
    return true;
  for (int64_t i = 0; i < c->inputs.declared.count; ++i)
    if (qo_str_eq(qo_tfr_parameter_name(c->definition, i), attr.name)) return true;
  return qo_expansion_refuse(c->expansion, c->op, "@%s has no parameter for the attribute '%s'",
                             qo_symbol_name(c->definition), attr.name);
}

static bool check(binding *c, qo_attrs attrs) {
  const char *name = qo_symbol_name(c->definition);
  if (!divide(c->attrs, &c->inputs) || !divide(c->attrs, &c->outputs))
    return qo_expansion_refuse(c->expansion, c->op,
                               "@%s does not fit an op of %" PRId64 " operands and %" PRId64
                               " results",
                               name, c->inputs.actual.count, c->outputs.actual.count);
  for (int64_t i = 0; i < attrs.count; ++i)
    if (!check_attr(c, attrs.at[i])) return false;
  for (int64_t i = 0; i < c->inputs.actual.count + c->outputs.actual.count; ++i)
    if (!qo_is_tensor(i < c->inputs.actual.count
                          ? c->inputs.actual.at[i]
                          : c->outputs.actual.at[i - c->inputs.actual.count]))
      return qo_expansion_refuse(c->expansion, c->op, "@%s is only for an op on tensors", name);
  for (int64_t i = 0; i < c->inputs.declared.count; ++i) {
    MlirType type = c->inputs.declared.at[i];
    if (!qo_tfr_is_tensor(type) && !qo_tfr_is_list(type) && QO_IS_NULL(value_of(c, i)))
      return qo_expansion_refuse(c->expansion, c->op, "@%s needs the attribute '%s'", name,
                                 qo_tfr_parameter_name(c->definition, i));
  }
  return true;
}

static MlirOperation build_call(const binding *c, qo_values operands, qo_attrs attrs) {
  qo_builder *b = c->expansion->b;
  qo_types inputs = c->inputs.declared, outputs = c->outputs.declared;
  MlirValue *arguments = QO_NEW(b->arena, MlirValue, inputs.count);
  for (int64_t i = 0; i < inputs.count; ++i) {
    qo_span span = c->inputs.spans[i];
    if (qo_tfr_is_tensor(inputs.at[i]))
      arguments[i] = qo_tfr_wrap(b, operands.at[span.first]);
    else if (qo_tfr_is_list(inputs.at[i]))
      arguments[i] =
          qo_tfr_wrap_list(b, qo_values_slice(operands, span.first, span.first + span.count));
    else
      arguments[i] = qo_tfr_build_constant(b, value_of(c, i));
  }
  MlirType *types = QO_NEW(b->arena, MlirType, outputs.count);
  for (int64_t i = 0; i < outputs.count; ++i)
    types[i] = qo_tfr_type(b->context, qo_type_row(outputs.at[i]));
  MlirOperation call = qo_create(
      b, "tfr.call", (qo_types){types, outputs.count}, (qo_values){arguments, inputs.count},
      QO_ATTRS({"callee", qo_symbol_attr(b->context, qo_symbol_name(c->definition))}));
  for (int64_t i = 0; i < attrs.count; ++i)
    if (qo_tfr_is_inherited(attrs.at[i].name))
      qo_set_attr(b, call, attrs.at[i].name, attrs.at[i].value);
  return call;
}

static qo_values unwrap_results(const binding *c, MlirOperation call) {
  qo_builder *b = c->expansion->b;
  MlirValue *results = QO_NEW(b->arena, MlirValue, c->outputs.actual.count);
  for (int64_t i = 0; i < qo_result_count(call); ++i)
    for (int64_t k = 0; k < c->outputs.spans[i].count; ++k) {
      MlirValue value = qo_result(call, i);
      if (qo_tfr_is_list(qo_type(value))) {
        MlirValue index =
            qo_tfr_build_constant(b, mlirIntegerAttrGet(mlirIndexTypeGet(b->context), k));
        value = qo_build(b, "tfr.get_element", qo_tfr_type(b->context, &qo_tfr_tensor_row),
                         QO_VALUES(value, index), QO_NO_ATTRS);
      }
      int64_t position = c->outputs.spans[i].first + k;
      results[position] =
          qo_build(b, "tfr.cast", c->outputs.actual.at[position], QO_VALUES(value), QO_NO_ATTRS);
    }
  return (qo_values){results, c->outputs.actual.count};
}

bool qo_call_definition(qo_expansion *x, MlirOperation op, MlirOperation definition,
                        qo_values operands, qo_attrs attrs, qo_values *out_results) {
  qo_arena *arena = x->b->arena;
  MlirType type = qo_func_type(definition);
  binding c = {x,
               op,
               definition,
               qo_dict_attr(x->b->context, attrs),
               {qo_function_inputs(arena, type), qo_types_of(arena, operands)},
               {qo_function_results(arena, type), qo_result_types(arena, op)}};
  c.inputs.spans = QO_NEW(arena, qo_span, c.inputs.declared.count);
  c.outputs.spans = QO_NEW(arena, qo_span, c.outputs.declared.count);
  if (!check(&c, attrs)) return false;
  *out_results = unwrap_results(&c, build_call(&c, operands, attrs));
  return true;
}
