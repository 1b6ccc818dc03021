// TensorFlow's two steps from a composite op to plain ones.
#include "dialects/tfr/expansion.h"
#include "lib/ir/context.h"
#include "quant-opt/pass.h"

// Other functions are not even folded.
static bool has_work(qo_expansion *x, MlirOperation func) {
  QO_FOR_EACH_OF(op, qo_collect(x->b->arena, func, NULL)) {
    qo_composite composite;
    if (qo_in_dialect(op, "tfr") ||
        (x->decomposes && qo_as_composite(x->b->arena, op, &composite) &&
         qo_composite_is_defined(x->library, composite)))
      return true;
  }
  return false;
}

static bool expand_functions(qo_expansion x, MlirOperation module, const qo_pattern_set *last) {
  x.library = qo_composite_library_open(x.b->context);
  bool ok = x.library, has_refused = false;
  qo_ops funcs = qo_collect(x.b->arena, module, QO_FUNC);
  for (int64_t i = 0; ok && i < funcs.count; ++i) {
    x.user = funcs.at[i];
    x.is_refused = (qo_map){0};
    if (has_work(&x, x.user))
      ok = qo_expand(&x, x.user) && qo_apply_patterns(x.b, x.user, last, QO_TOP_DOWN);
    has_refused |= x.is_refused.count > 0;
  }
  qo_composite_library_close(x.library);
  return ok && (!has_refused || qo_expects_errors(x.b->context));
}

static const qo_pattern_set after_decomposing[] = {qo_tfr_activation_patterns, NULL};

static bool decompose(qo_builder *b, MlirOperation module) {
  return expand_functions((qo_expansion){b, .decomposes = true}, module, after_decomposing);
}

static bool raise_to_tf(qo_builder *b, MlirOperation module) {
  return expand_functions((qo_expansion){b, .raises = true}, module, NULL);
}

const qo_pass_def qo_tfr_decompose_pass = {
    .name = "tfr-decompose",
    .summary = "Replace each composite op with the body of its tfr.func",
    .description =
        "Calls of other definitions are inlined too, and `scf.if` and `scf.for` are resolved where "
        "the attributes decide them. Calls of TF ops stay for `-tfr-raise-to-tf`. "
        "An op that does not fit its definition is an error. See "
        "[Composite ops](composite-ops.md).",
    .anchor = QO_MODULE,
    .promise = QO_NO_PROMISE,
    .patterns = after_decomposing,
    .run = decompose,
};

const qo_pass_def qo_tfr_raise_to_tf_pass = {
    .name = "tfr-raise-to-tf",
    .summary = "Replace each tfr.call of a TF op with that op",
    .description =
        "With a `tfr.func` as its signature the op has unranked results, and the tensors of a list "
        "are cast to the elements of the first. Without one, both its signature and its shapes "
        "come from quant-opt's own table. A call that fits neither is an error.",
    .anchor = QO_MODULE,
    .promise = QO_NO_PROMISE,
    .run = raise_to_tf,
};
