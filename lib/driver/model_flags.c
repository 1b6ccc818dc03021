#include "lib/driver/model_flags.h"

#include "lib/ir/limits.h"
#include "lib/reader/formats.h"

static const qo_option_def *model_flag(int64_t index) {
  return index < QO_LIMIT_KINDS ? &qo_limit_flags[index] : qo_format_flag(index - QO_LIMIT_KINDS);
}

static const char *help_of(qo_arena *arena, const qo_option_def *def) {
  return def->kind == QO_OPTION_COUNT && def->default_value
             ? qo_arena_printf(arena, "%s (default: %s)", def->help, def->default_value)
             : def->help;
}

const qo_flag *qo_with_model_flags(qo_arena *arena, const qo_flag *own) {
  QO_LIST(qo_flag) flags = {0};
  for (; own->name; ++own) QO_PUSH(arena, &flags, *own);
  const qo_option_def *def;
  for (int64_t i = 0; (def = model_flag(i)); ++i)
    QO_PUSH(arena, &flags,
            (qo_flag){.name = def->name,
                      .value_name = def->kind == QO_OPTION_COUNT ? "N" : "VALUE",
                      .implied = def->kind == QO_OPTION_BOOL ? "true" : NULL,
                      .help = help_of(arena, def),
                      .texts = QO_NEW(arena, qo_words, 1)});
  QO_PUSH(arena, &flags, (qo_flag){0});
  return flags.at;
}

bool qo_set_model_flags(MlirContext context, const qo_flag *flags) {
  const qo_option_def *def;
  for (int64_t i = 0; (def = model_flag(i)); ++i) {
    while (!qo_str_eq(flags->name, def->name)) ++flags;
    for (int64_t k = 0; k < flags->texts->count; ++k)
      if (!qo_set_flag(context, def->name, flags->texts->at[k])) return false;
  }
  return true;
}
