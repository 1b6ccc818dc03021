// Rewrite patterns, and the one driver that applies them.
#ifndef QO_PATTERN_H
#define QO_PATTERN_H

#include "quant-opt/builder.h"

QO_BEGIN_C

// A qo_pattern (rows.h) named like its function: QO_PATTERN(fold_double_negation, "tf.Neg")
#define QO_PATTERN(function, ...) QO_PATTERN_FOR(function, QO_NAMES(__VA_ARGS__))
#define QO_PATTERN_FOR_ANY_OP(function) QO_PATTERN_FOR(function, NULL)
#define QO_PATTERN_FOR(function, roots)                                                            \
  (&(const qo_pattern){#function, function, roots, 0, __FILE__, qo_reasons, qo_reasons_end})
// The linker gathers every qo_decline of a program or a plugin between these.
extern const qo_reason *const qo_reasons[] __asm__("__start_qo_reason_list") __attribute__((weak));
extern const qo_reason *const qo_reasons_end[] __asm__("__stop_qo_reason_list")
    __attribute__((weak));

// A set is a NULL-terminated list of patterns. Passes share patterns by sharing sets:
//   const qo_pattern *const qo_some_patterns[] = {QO_PATTERN(...), QO_PATTERN(...), NULL};
typedef const qo_pattern *const *qo_pattern_set;
#define QO_PATTERNS(...) ((const qo_pattern *const[]){__VA_ARGS__, NULL})
#define QO_PATTERN_SETS(...) ((const qo_pattern_set[]){__VA_ARGS__, NULL})

// Says, for --explain, why the running pattern leaves its root alone. Returns false.
//   qo_decline(b, format, ...)
#define qo_decline(b, ...)                                                                         \
  __extension__({                                                                                  \
    static const qo_reason qo_this_reason = {__FILE__, __func__, #__VA_ARGS__, __LINE__};          \
    static const qo_reason *qo_listed_reason __attribute__((section("qo_reason_list"), used)) =    \
        &qo_this_reason;                                                                           \
    qo_decline_for(b, qo_listed_reason, __VA_ARGS__);                                              \
  })
bool qo_decline_for(qo_builder *b, const qo_reason *reason, const char *format, ...) QO_PRINTF(3);
// Says, for --explain, that a choice made at `op` is doubtful. In a pattern or a pass.
void qo_explain(qo_builder *b, MlirOperation op, const char *format, ...) QO_PRINTF(3);
// Reports an error at `op` and fails the pass, from a pattern too. Returns false.
bool qo_abort_pass(qo_builder *b, MlirOperation op, const char *format, ...) QO_PRINTF(3);

// By default the driver is MLIR's greedy one: it starts at the last op, folds, merges constants and
// hoists them, removes dead ops, and repeats until nothing changes.
enum {
  QO_TOP_DOWN = 1 << 0,
  QO_NO_FOLDING = 1 << 1,
  QO_KEEP_CONSTANTS = 1 << 2, // Neither merges nor hoists them.
  QO_CANONICALIZE = 1 << 3,   // Adds every op's canonicalization patterns.
  QO_ONE_WALK = 1 << 4, // Only tries the patterns on each op that is there at first, in order.
};

// Rewrites the ops within `root`. `sets` may be NULL, to fold only. Returns false, with an error
// reported, if a pattern aborted the pass or the patterns undo each other without end.
bool qo_apply_patterns(qo_builder *b, MlirOperation root, const qo_pattern_set *sets, int mode);

QO_END_C
#endif
