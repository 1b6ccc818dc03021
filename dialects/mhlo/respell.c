#include "dialects/mhlo/respell.h"

#include "dialects/common/rebuild.h"
#include "dialects/mhlo/attrs.h"

#include <string.h>

static const char *const prefixes[] = {[QO_AS_STABLEHLO] = "stablehlo.", [QO_AS_MHLO] = "mhlo."};

static bool is_spelt(MlirOperation op, qo_hlo_spelling spelling) {
  return qo_str_starts_with(qo_written_name(op), prefixes[spelling]);
}

// Null for an op of another dialect, and for one that only its own has.
static const char *counterpart(qo_builder *b, MlirOperation op, qo_hlo_spelling to) {
  if (!qo_row(op) || !qo_in_dialect(op, "stablehlo")) return NULL;
  const char *name = qo_arena_printf(b->arena, "%s%s", prefixes[to], strchr(qo_name(op), '.') + 1);
  return mlirContextIsRegisteredOperation(b->context, qo_ref(name)) ? name : NULL;
}

static void respell_op(qo_builder *b, MlirOperation op, qo_hlo_spelling to) {
  QO_FOR_EACH_OF(value, qo_defined_values(b->arena, op))
    qo_set_type(b, value, qo_respell_type(qo_type(value), to));
  if (qo_is(op, "func.func"))
    qo_set_attr(b, op, "function_type", qo_respell_attr(qo_attr(op, "function_type"), to));
  const char *name = is_spelt(op, to) ? NULL : counterpart(b, op, to);
  if (!name) return;

  qo_attrs old = qo_op_attrs(b->arena, op);
  qo_named_attr *attrs = QO_NEW(b->arena, qo_named_attr, old.count);
  for (int64_t i = 0; i < old.count; ++i) {
    attrs[i].name = old.at[i].name;
    bool is_default_schedule =
        qo_str_eq(attrs[i].name, "custom_call_schedule") &&
        qo_str_eq(qo_as_string(qo_attr_parameter(old.at[i].value, 0)), "NONE");
    if (!is_default_schedule)
      attrs[i].value = qo_respell_op_attr(qo_row(op), attrs[i].name, old.at[i].value, to);
  }
  qo_rebuild_as(b, op, name, (qo_attrs){attrs, old.count});
}

static void respell(qo_builder *b, MlirOperation anchor, qo_hlo_spelling to) {
  qo_ops ops = qo_collect(b->arena, anchor, NULL);
  respell_op(b, anchor, to);
  for (int64_t i = 0; i < ops.count; ++i) respell_op(b, ops.at[i], to);
  qo_position_set(b, (qo_position){.loc = qo_loc(anchor)});
}

// Rewrites the ops that only MHLO has, where StableHLO or CHLO can say the same.
static void replace_own_ops(qo_builder *b, MlirOperation anchor) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, anchor, NULL)) {
    if (!is_spelt(op, QO_AS_MHLO)) continue;
    if (qo_in_dialect(op, "chlo")) {
      qo_rebuild_as(b, op, qo_name(op), qo_op_attrs(b->arena, op));
    } else if (qo_is(op, "mhlo.copy") && QO_SAME(qo_operand_type(op, 0), qo_result_type(op, 0))) {
      qo_replace(b, op, qo_operand(op, 0));
    }
  }
}

static bool refuse_leftovers(qo_builder *b, MlirOperation anchor, qo_hlo_spelling left) {
  bool ok = true;
  QO_FOR_EACH_OF(op, qo_collect(b->arena, anchor, NULL))
    if (is_spelt(op, left))
      ok = qo_op_error(op, "has no counterpart in %s", left == QO_AS_MHLO ? "StableHLO" : "MHLO");
  return ok;
}

typedef struct {
  bool has_mhlo, has_stablehlo;
} census;

static MlirWalkResult count_op(MlirOperation op, void *data) {
  census *found = data;
  found->has_mhlo |= is_spelt(op, QO_AS_MHLO);
  found->has_stablehlo |= is_spelt(op, QO_AS_STABLEHLO);
  return MlirWalkResultAdvance;
}

bool qo_mhlo_wrap_pass(qo_builder *b, MlirOperation anchor, const qo_pass_def *pass,
                       bool (*run)(qo_builder *b, MlirOperation anchor)) {
  census found = {0};
  mlirOperationWalk(anchor, count_op, &found, MlirWalkPreOrder);
  if (!found.has_mhlo && !pass->spelling) return run(b, anchor);

  bool ends_as_mhlo = pass->spelling ? qo_str_eq(pass->spelling, "mhlo") : !found.has_stablehlo;
  if (pass->spelling && !ends_as_mhlo) replace_own_ops(b, anchor);
  respell(b, anchor, QO_AS_STABLEHLO);
  if (!run(b, anchor)) return false;
  if (!ends_as_mhlo) return !pass->spelling || refuse_leftovers(b, anchor, QO_AS_MHLO);
  respell(b, anchor, QO_AS_MHLO);
  return refuse_leftovers(b, anchor, QO_AS_STABLEHLO);
}
