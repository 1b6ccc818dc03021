#include "lib/reader/aliases.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// Locations nest as deep as the stack of the program that made the model, and take little of ours.
enum { ALIAS_LEVELS_PER_BRACKET = 10 };

typedef struct qo_alias {
  const char *value; // Where it starts in the text.
  int64_t depth, bytes;
} qo_alias;

// The hash of a name is its key. Two names with one hash would only be measured wrongly.
static const void *key_of(const char *name, const char **out_end) {
  uintptr_t hash = (unsigned char)*name;
  for (++name; isalnum((unsigned char)*name) || (*name && strchr("_$.-", *name)); ++name)
    hash = (hash ^ (unsigned char)*name) * 0x100000001B3U;
  *out_end = name;
  return (const void *)(hash << 4 | 8); // NOLINT(performance-no-int-to-ptr)
}

static const char *skip_space(const char *text) { return text + strspn(text, " \t\r\n"); }

static bool add_use(qo_aliases *aliases, const qo_alias *used, int64_t depth, qo_error *error) {
  qo_alias *user = aliases->open;
  user->depth = QO_MAX(user->depth, used->depth + depth);
  if (__builtin_add_overflow(user->bytes, used->bytes, &user->bytes)) user->bytes = INT64_MAX / 2;
  int64_t max_nesting = aliases->max_nesting, max_bytes = aliases->max_bytes;
  if ((user->depth - 1) / ALIAS_LEVELS_PER_BRACKET >= max_nesting)
    return qo_fail(error, "aliases nest more than %" PRId64 " deep; --max-nesting raises the limit",
                   max_nesting * ALIAS_LEVELS_PER_BRACKET);
  return user->bytes <= max_bytes || qo_fail(error,
                                             "this alias expands to more than %" PRId64
                                             " bytes; --max-alias-bytes raises the limit",
                                             max_bytes);
}

bool qo_aliases_visit(qo_aliases *aliases, const char *name, int64_t depth, qo_error *error) {
  if (depth && !aliases->open) return true;
  const char *end;
  const void *key = key_of(name, &end);
  end = skip_space(end);
  if (!depth && *end == '=') {
    qo_aliases_end_line(aliases, name);
    aliases->open = QO_NEW(&aliases->arena, qo_alias, 1);
    aliases->open->value = skip_space(end + 1);
    qo_map_set(&aliases->arena, &aliases->by_name, key, aliases->open);
    return true;
  }
  const qo_alias *used = aliases->open ? qo_map_get(&aliases->by_name, key) : NULL;
  return !used || add_use(aliases, used, depth, error);
}

void qo_aliases_end_line(qo_aliases *aliases, const char *end) {
  qo_alias *alias = aliases->open;
  if (!alias || end < alias->value) return;
  alias->bytes = QO_MIN(alias->bytes, INT64_MAX / 2) + (end - alias->value);
  aliases->open = NULL;
}
