// Rewrites that leave invalid IR, never end, or crash.
#include "planted.h"

#include <stdlib.h>

static bool give_integers(qo_builder *b, MlirOperation op) {
  MlirType type = qo_with_element_type(qo_result_type(op, 0), qo_int_type(b->context, 32));
  return planted_replace(b, op,
                         qo_build(b, "tf.Cast", type, QO_VALUES(qo_operand(op, 0)), QO_NO_ATTRS));
}

static bool build_too_late(qo_builder *b, MlirOperation op) {
  qo_insert_after(b, qo_only_user(qo_result(op, 0)));
  return planted_rename(b, op, "tf.Sqrt");
}

static bool abs_to_sign(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "tf.Sign");
}

static bool sign_to_abs(qo_builder *b, MlirOperation op) { return planted_rename(b, op, "tf.Abs"); }

static bool give_up(qo_builder *b QO_UNUSED, MlirOperation op QO_UNUSED) { abort(); }

static const qo_pattern *const patterns[] = {
    QO_PATTERN(give_integers, "tf.Abs"),
    QO_PATTERN(build_too_late, "tf.Abs"),
    QO_PATTERN(abs_to_sign, "tf.Abs"),
    QO_PATTERN(give_up, "tf.Abs"),
    NULL,
};
static const qo_pattern *const right[] = {QO_PATTERN(sign_to_abs, "tf.Sign"), NULL};

static bool plant(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func,
                           QO_PATTERN_SETS(QO_PATTERNS(planted_choice(b, patterns)), right), 0);
}

const qo_pass_def planted_fault_pass = {
    .name = "plant-fault",
    .summary = "Apply a rewrite that breaks the pass",
    .anchor = "func.func",
    .options = PLANTED_OPTIONS,
    .patterns = QO_PATTERN_SETS(patterns, right),
    .run = plant,
};
