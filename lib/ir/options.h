// Making the values of options and flags.
#ifndef QO_LIB_IR_OPTIONS_H
#define QO_LIB_IR_OPTIONS_H

#include "quant-opt/options.h"

typedef struct {
  const qo_option_def *def;
  const char *text;               // NULL unless the user set it.
  QO_LIST(const char *) elements; // Of a list, with a NULL after them.
} qo_option;

struct qo_options {
  QO_LIST(qo_option) all;
};

// `values` has one text or NULL for each row. Both must outlive the result, which belongs to
// `arena`. NULL if a value does not suit its option.
const qo_options *qo_options_create(qo_arena *arena, const qo_option_def *table,
                                    const char *const *values, qo_error *error);

void qo_options_add(qo_arena *arena, qo_options *options, const qo_option_def *def);
// As a flag is set: `text` is copied, and is one more element of a list.
bool qo_options_set(qo_arena *arena, qo_options *options, const char *name, const char *text,
                    qo_error *error);

#endif
