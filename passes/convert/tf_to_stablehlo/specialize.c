#include "passes/convert/tf_to_stablehlo/specialize.h"

#include "lib/ir/references.h"
#include "passes/tf/shape_inference.h"

// Each round reaches one level of calls deeper. The limit stops functions that call each other.
enum { MAX_ROUNDS = 4 };

static bool takes_any_rank(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(type, qo_types_of(b->arena, qo_arguments(b->arena, qo_block(func, 0))))
    if (qo_is_tensor(type) && !qo_has_rank(type)) return true;
  return false;
}

// An attribute of `op`, with the name of a new copy for each such function that it names.
static MlirAttribute with_own_copies(qo_builder *b, MlirOperation op, MlirAttribute attr,
                                     qo_references *references) {
  if (mlirAttributeIsAArray(attr)) {
    int64_t count = qo_list_size(attr);
    MlirAttribute *elements = QO_NEW(b->arena, MlirAttribute, count);
    for (int64_t i = 0; i < count; ++i)
      elements[i] = with_own_copies(b, op, qo_attr_at(attr, i), references);
    return qo_array_attr(b->context, elements, count);
  }
  MlirOperation func = qo_lookup(b, op, qo_as_symbol(attr));
  if (!qo_is(func, "func.func") || qo_reference_count(references, func) < 2 ||
      !takes_any_rank(b, func) || QO_SAME(qo_ancestor(op, "func.func"), func))
    return attr;
  qo_reference_forget(references, func);
  return qo_symbol_attr(b->context, qo_symbol_name(qo_func_clone(b, func, qo_symbol_name(func))));
}

static bool copy_shared_functions(qo_builder *b, MlirOperation module) {
  qo_references references = qo_references_in(b, module);
  bool has_changed = false;
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL)) {
    if (!qo_in_dialect(op, "tf")) continue;
    QO_FOR_EACH_OF(attr, qo_op_attrs(b->arena, op)) {
      MlirAttribute value = with_own_copies(b, op, attr.value, &references);
      if (QO_SAME(value, attr.value)) continue;
      qo_set_attr(b, op, attr.name, value);
      has_changed = true;
    }
  }
  return has_changed;
}

void qo_infer_shapes_per_call(qo_builder *b, MlirOperation module) {
  qo_tf_infer_shapes(b, module);
  for (int round = 0; round < MAX_ROUNDS && copy_shared_functions(b, module); ++round)
    qo_tf_infer_shapes(b, module);
}
