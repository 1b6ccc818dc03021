// Options of a pass, and flags of quant-opt itself. Both are rows of a static table.
#ifndef QO_OPTIONS_H
#define QO_OPTIONS_H

#include "quant-opt/support.h"

QO_BEGIN_C

typedef enum {
  QO_OPTION_STRING,
  QO_OPTION_BOOL, // true, false, 1 or 0; the bare name means true.
  QO_OPTION_INT,
  QO_OPTION_FLOAT,
  QO_OPTION_CHOICE, // One of `choices`.
  QO_OPTION_LIST,   // Strings with commas between them, or in quotes. A flag is repeated instead.
  QO_OPTION_COUNT,  // An integer from 0 up.
} qo_option_kind;

typedef struct qo_option_def {
  const char *name;
  qo_option_kind kind;
  const char *default_value; // As a user would write it. NULL stands for "", false or 0.
  const char *help;
  const char *const *choices;
  bool may_be_bare; // A flag that can stand without its value, which is then "".
} qo_option_def;
#define QO_OPTIONS(...) ((const qo_option_def[]){__VA_ARGS__, {0}})

// The values of one table's options, each checked against its kind.
typedef struct qo_options qo_options;

// For code that passes share without sharing all of their options.
bool qo_option_exists(const qo_options *options, const char *name);
// Reading an option that the table lacks fails the pass; any option of NULL reads as absent.
// Strings are borrowed from `options`, and a leading ~/ is the home folder. The string of a list is
// as it was spelt, for qo_pipeline_option.
bool qo_option_is_set(const qo_options *options, const char *name); // By the user, that is.
const char *qo_option_string(const qo_options *options, const char *name);
bool qo_option_is(const qo_options *options, const char *name, const char *text);
bool qo_option_bool(const qo_options *options, const char *name);
int64_t qo_option_int(const qo_options *options, const char *name);
double qo_option_float(const qo_options *options, const char *name);
// The position in `choices`, or -1.
int64_t qo_option_choice(const qo_options *options, const char *name);
// NULL-terminated.
const char *const *qo_option_list(const qo_options *options, const char *name);

QO_END_C
#endif
