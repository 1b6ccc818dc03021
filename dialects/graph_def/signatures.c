#include "dialects/graph_def/signatures.h"

#include "lib/formats/proto.h"

#include <string.h>

// A signature lists the operands, "->" and the results, each of which is one of:
//   DT_INT32    a tensor of that type       N*T    as many tensors as the attribute N says
//   T           of the attribute T's type   *T     one for each type in the list T
// A result has "name:" before that, and "=DT_INT32" after it if its attribute has that default.
// A leading "&" marks a reference to a variable.
typedef struct {
  const char *ops, *signature;
} row;

static const row rows[] = {
#include "dialects/graph_def/signatures.def"
};

// Ends `text` at `mark`, and gives what follows it. NULL if there is none.
static char *split_at(char *text, char mark) {
  char *found = strchr(text, mark);
  if (found) *found++ = '\0';
  return found;
}

static Qo__DataType type_named(const char *name) {
  const ProtobufCEnumValue *value =
      protobuf_c_enum_descriptor_get_value_by_name(&qo__data_type__descriptor, name);
  return value ? (Qo__DataType)value->value : QO__DATA_TYPE__DT_INVALID;
}

static Qo__OpDef__Attr *default_type(qo_arena *arena, char *name, const char *type) {
  Qo__OpDef__Attr *attr = qo_proto_create(arena, &qo__op_def__attr__descriptor);
  attr->name = name;
  attr->default_value = qo_proto_create(arena, &qo__attr_value__descriptor);
  attr->default_value->value_case = QO__ATTR_VALUE__VALUE_TYPE;
  attr->default_value->type = type_named(type);
  return attr;
}

static Qo__OpDef__Arg *parse_argument(qo_arena *arena, char *word) {
  Qo__OpDef__Arg *arg = qo_proto_create(arena, &qo__op_def__arg__descriptor);
  arg->is_ref = *word == '&';
  if (arg->is_ref) ++word;
  char *rest = split_at(word, ':');
  if (rest) arg->name = word, word = rest;
  if (*word == '*') {
    arg->type_list_attr = word + 1;
    return arg;
  }
  rest = split_at(word, '*');
  if (rest) arg->number_attr = word, word = rest;
  arg->type = type_named(word);
  if (!arg->type) arg->type_attr = word;
  return arg;
}

static Qo__OpDef *parse_signature(qo_arena *arena, const char *text) {
  QO_LIST(Qo__OpDef__Arg *) inputs = {0}, outputs = {0}, *side = &inputs;
  QO_LIST(Qo__OpDef__Attr *) defaults = {0};
  for (char *word = qo_arena_printf(arena, "%s", text), *next; word; word = next) {
    next = split_at(word, ' ');
    const char *fallback = split_at(word, '=');
    if (qo_str_eq(word, "->")) {
      side = &outputs;
      continue;
    }
    Qo__OpDef__Arg *arg = parse_argument(arena, word);
    QO_PUSH(arena, side, arg);
    if (fallback) QO_PUSH(arena, &defaults, default_type(arena, arg->type_attr, fallback));
  }
  Qo__OpDef *def = qo_proto_create(arena, &qo__op_def__descriptor);
  def->input_arg = inputs.at;
  def->n_input_arg = (size_t)inputs.count;
  def->output_arg = outputs.at;
  def->n_output_arg = (size_t)outputs.count;
  def->attr = defaults.at;
  def->n_attr = (size_t)defaults.count;
  return def;
}

static void index_rows(qo_builder *b, qo_signatures *signatures) {
  for (const row *r = rows; r < rows + QO_COUNT(rows); ++r) {
    for (const char *op = r->ops; *op; op += strspn(op, " ")) {
      MlirStringRef name = {op, strcspn(op, " ")};
      qo_map_set(b->arena, &signatures->rows, qo_intern(b->context, name), (void *)r);
      op += name.length;
    }
  }
}

const Qo__OpDef *qo_signature_of(qo_builder *b, qo_signatures *signatures, const char *op) {
  if (!signatures->rows.count) index_rows(b, signatures);
  const row *found = qo_map_get(&signatures->rows, qo_intern(b->context, qo_ref(op)));
  if (!found) return NULL;
  if (!qo_map_get(&signatures->parsed, found))
    qo_map_set(b->arena, &signatures->parsed, found, parse_signature(b->arena, found->signature));
  return qo_map_get(&signatures->parsed, found);
}

static bool mention(Qo__OpDef__Arg *const *args, size_t count, const char *attr) {
  for (size_t i = 0; i < count; ++i)
    if (qo_str_index(
            attr, QO_NAMES(args[i]->type_attr, args[i]->number_attr, args[i]->type_list_attr)) >= 0)
      return true;
  return false;
}

bool qo_signature_derives(const Qo__OpDef *signature, const char *attr) {
  return mention(signature->input_arg, signature->n_input_arg, attr) ||
         mention(signature->output_arg, signature->n_output_arg, attr);
}
