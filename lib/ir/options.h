// Making the values of options and flags.
#ifndef QO_LIB_IR_OPTIONS_H
#define QO_LIB_IR_OPTIONS_H

#include "lib/bridge/bridge.h"
#include "quant-opt/options.h"

typedef struct {
  const qo_option_def *def;
  const char *spelling;           // With its quotes, or NULL.
  const char *text;               // NULL unless the user set it.
  QO_LIST(const char *) elements; // Of a list, with a NULL after them.
} qo_option;

struct qo_options {
  QO_LIST(qo_option) all;
  void (*on_unknown)(void *owner, const char *name); // When such an option is read. May be NULL.
  void *owner;
};

// What --help shows for an option: a placeholder for its value, and all of it.
const char *qo_option_placeholder(qo_arena *arena, const qo_option_def *def);
qo_bridge_option qo_describe_option(qo_arena *arena, const qo_option_def *def);

// `text` is what stands between a pass's braces. The values belong to `arena`.
bool qo_options_parse(qo_arena *arena, const qo_option_def *table, const char *text,
                      qo_options *out_options, qo_error *error);
void qo_options_add(qo_arena *arena, qo_options *options, const qo_option_def *def);
// As a flag is set: `text` is copied, and is one more element of a list.
bool qo_options_set(qo_arena *arena, qo_options *options, const char *name, const char *text,
                    qo_error *error);

#endif
