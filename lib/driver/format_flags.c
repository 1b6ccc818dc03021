#include "lib/driver/format_flags.h"

#include "lib/reader/formats.h"

const qo_flag *qo_with_format_flags(qo_arena *arena, const qo_flag *own) {
  QO_LIST(qo_flag) flags = {0};
  for (; own->name; ++own) QO_PUSH(arena, &flags, *own);
  const qo_option_def *def;
  for (int64_t i = 0; (def = qo_format_flag(i)); ++i)
    QO_PUSH(arena, &flags,
            (qo_flag){.name = def->name,
                      .value_name = "VALUE",
                      .implied = def->kind == QO_OPTION_BOOL ? "true" : NULL,
                      .help = def->help,
                      .texts = QO_NEW(arena, qo_words, 1)});
  QO_PUSH(arena, &flags, (qo_flag){0});
  return flags.at;
}

bool qo_set_format_flags(MlirContext context, const qo_flag *flags) {
  const qo_option_def *def;
  for (int64_t i = 0; (def = qo_format_flag(i)); ++i) {
    while (!qo_str_eq(flags->name, def->name)) ++flags;
    for (int64_t k = 0; k < flags->texts->count; ++k)
      if (!qo_set_flag(context, def->name, flags->texts->at[k])) return false;
  }
  return true;
}
