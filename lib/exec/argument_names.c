#include "lib/exec/argument_names.h"

#include "quant-opt/func.h"

#include <string.h>

typedef QO_LIST(const char *) name_list;

static void add(qo_arena *arena, name_list *names, const char *name) {
  if (name && *name) QO_PUSH(arena, names, name);
}

// "serving_default_x:0,y:0" has the tensors of a graph, whose nodes a signature calls "x" and "y".
static void add_graph_names(qo_arena *arena, name_list *names, const char *inputs, int64_t index) {
  for (; inputs && index > 0; --index) {
    inputs = strchr(inputs, ',');
    if (inputs) ++inputs;
  }
  if (!inputs) return;
  static const char signature[] = "serving_default_";
  const char *node = qo_arena_copy(arena, inputs, strcspn(inputs, ":,"));
  if (qo_str_starts_with(node, signature)) add(arena, names, node + strlen(signature));
  add(arena, names, node);
  add(arena, names, qo_arena_copy(arena, inputs, strcspn(inputs, ",")));
}

const char *const *qo_argument_names(qo_arena *arena, MlirOperation func, int64_t index) {
  name_list names = {0};
  MlirAttribute path = qo_argument_attr(func, index, "tf_saved_model.index_path");
  if (qo_list_size(path) > 0)
    add(arena, &names, qo_as_string(qo_attr_at(path, qo_list_size(path) - 1)));
  for (const char *const *attr = QO_NAMES("tf._user_specified_name", "jax.arg_info"); *attr; ++attr)
    add(arena, &names, qo_as_string(qo_argument_attr(func, index, *attr)));
  add_graph_names(arena, &names,
                  qo_as_string(qo_dict_get(qo_attr(func, "tf.entry_function"), "inputs")), index);
  MlirValue argument = qo_argument(qo_block(func, 0), index);
  if (!QO_IS_NULL(argument)) add(arena, &names, qo_loc_name(mlirValueGetLocation(argument)));
  QO_PUSH(arena, &names, NULL);
  return names.at;
}
