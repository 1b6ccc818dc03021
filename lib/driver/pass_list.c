#include "lib/driver/pass_list.h"

#include "lib/ir/hooks.h"
#include "lib/ir/option_syntax.h"

#include <ctype.h>
#include <string.h>

static char *trim(char *text) {
  while (isspace((unsigned char)*text)) ++text;
  for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
    *--end = '\0';
  return text;
}

// name{options}, or anchor(passes). `bracket` is NUL for a name alone.
typedef struct {
  const char *name, *inside;
  char bracket;
} element;

static bool take_apart(qo_arena *arena, const char *text, element *out, qo_error *error) {
  size_t length = strcspn(text, "({");
  const char *rest = text + length;
  *out = (element){trim(qo_arena_copy(arena, text, length)), "", *rest};
  if (!*rest) return true;
  if (!qo_str_ends_with(rest, *rest == '(' ? ")" : "}"))
    return qo_fail(error, "the pipeline has an unmatched '%c' in '%s'", *rest, text);
  out->inside = qo_arena_copy(arena, rest + 1, strlen(rest) - 2);
  return true;
}

static bool list_elements(qo_arena *arena, const char *text, qo_words *passes, qo_error *error);

static bool list_element(qo_arena *arena, element e, qo_words *passes, qo_error *error) {
  if (e.bracket == '(') {
    int64_t first = passes->count;
    if (!list_elements(arena, e.inside, passes, error)) return false;
    for (int64_t i = first; i < passes->count; ++i)
      passes->at[i] = qo_arena_printf(arena, "%s(%s)", e.name, passes->at[i]);
    return true;
  }
  const qo_pass_def *pass = qo_find_pass(e.name);
  bool ok = !pass || qo_check_options(arena, pass, e.inside, error);
  if (ok && pass && pass->expand) {
    const char *expansion = qo_expand_pipeline(arena, pass, e.inside, error);
    if (expansion) return list_elements(arena, expansion, passes, error);
    ok = false;
  }
  if (!ok) return qo_fail(error, "%s", trim(error->message));
  QO_PUSH(arena, passes, *e.inside ? qo_arena_printf(arena, "%s{%s}", e.name, e.inside) : e.name);
  return true;
}

static bool list_elements(qo_arena *arena, const char *text, qo_words *passes, qo_error *error) {
  while (*text) {
    element e;
    if (!take_apart(arena, trim(qo_take_piece(arena, &text, ",")), &e, error) ||
        (*e.name && !list_element(arena, e, passes, error)))
      return false;
  }
  return true;
}

bool qo_list_pass(qo_arena *arena, qo_flag_text flag, qo_words *passes, qo_error *error) {
  const qo_pass_def *pass = qo_find_pass(flag.name);
  const char *text = qo_arena_printf(arena, "%s{%s}", flag.name,
                                     qo_protect_quotes(arena, flag.value ? flag.value : ""));
  if (pass && !pass->expand && pass->anchor && !qo_str_eq(pass->anchor, "builtin.module"))
    text = qo_arena_printf(arena, "%s(%s)", pass->anchor, text);
  return list_elements(arena, text, passes, error);
}

bool qo_list_pipeline(qo_arena *arena, const char *pipeline, qo_words *passes, qo_error *error) {
  element whole;
  if (!take_apart(arena, trim(qo_protect_quotes(arena, pipeline)), &whole, error)) return false;
  if (whole.bracket != '(' || qo_str_index(whole.name, QO_NAMES("builtin.module", "any")) < 0)
    return qo_fail(error, "the pipeline must have the form builtin.module(...)");
  return list_elements(arena, whole.inside, passes, error);
}
