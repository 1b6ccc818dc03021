#include "lib/ir/options.h"

#include "lib/ir/option_syntax.h"
#include "lib/ir/suggestion.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const truths[] = {"true", "True", "TRUE", "1", "", NULL};
static const char *const falsehoods[] = {"false", "False", "FALSE", "0", NULL};

static const char *default_of(const qo_option_def *def) {
  if (def->default_value) return def->default_value;
  if (def->kind == QO_OPTION_BOOL) return "false";
  return def->kind == QO_OPTION_INT || def->kind == QO_OPTION_COUNT || def->kind == QO_OPTION_FLOAT
             ? "0"
             : "";
}

const char *qo_option_placeholder(qo_arena *arena, const qo_option_def *def) {
  static const char *const placeholders[] = {
      [QO_OPTION_STRING] = "string", [QO_OPTION_BOOL] = "bool", [QO_OPTION_INT] = "integer",
      [QO_OPTION_FLOAT] = "number",  [QO_OPTION_CHOICE] = NULL, [QO_OPTION_LIST] = "list",
      [QO_OPTION_COUNT] = "integer"};
  return def->kind == QO_OPTION_CHOICE ? qo_str_join(arena, def->choices, "|")
                                       : placeholders[def->kind];
}

qo_bridge_option qo_describe_option(qo_arena *arena, const qo_option_def *def) {
  return (qo_bridge_option){.name = def->name,
                            .help = def->help ? def->help : "",
                            .placeholder = qo_option_placeholder(arena, def),
                            .default_value = default_of(def),
                            .may_be_bare = def->kind == QO_OPTION_BOOL || def->may_be_bare};
}

// What `text` should have been, or NULL if it suits the option.
static const char *expectation(qo_arena *arena, const qo_option_def *def, const char *text) {
  char *end = NULL;
  errno = 0;
  switch (def->kind) {
  case QO_OPTION_BOOL:
    return qo_str_index(text, truths) >= 0 || qo_str_index(text, falsehoods) >= 0 ? NULL
                                                                                  : "true or false";
  case QO_OPTION_INT:
    (void)strtoll(text, &end, 10);
    return *text && !*end && !errno ? NULL : "an integer";
  case QO_OPTION_COUNT:
    return strtoll(text, &end, 10) >= 0 && *text && !*end && !errno ? NULL : "an integer from 0 up";
  case QO_OPTION_FLOAT: return !isnan(strtod(text, &end)) && *text && !*end ? NULL : "a number";
  case QO_OPTION_CHOICE:
    if (qo_str_index(text, def->choices) >= 0) return NULL;
    return qo_arena_printf(arena, "one of %s", qo_str_join(arena, def->choices, ", "));
  default: return NULL;
  }
}

static void add_element(qo_arena *arena, qo_option *o, const char *element) {
  QO_PUSH(arena, &o->elements, element);
  QO_PUSH(arena, &o->elements, NULL);
  --o->elements.count;
}

// A shell does not expand ~/ after an equals sign, or in quotes.
static const char *expand_home(qo_arena *arena, const char *text) {
  const char *home = qo_str_starts_with(text, "~/") ? getenv("HOME") : NULL;
  return home && *home ? qo_arena_printf(arena, "%s%s", home, text + 1) : text;
}

static bool set_option(qo_arena *arena, qo_option *o, const char *text, qo_error *error) {
  const char *expected = expectation(arena, o->def, text);
  if (expected) return qo_fail(error, "'%s' must be %s, not '%s'", o->def->name, expected, text);
  o->text = o->def->kind == QO_OPTION_STRING ? expand_home(arena, text) : text;
  return true;
}

static qo_option *look_up(const qo_options *options, const char *name) {
  for (int64_t i = 0; options && i < options->all.count; ++i)
    if (qo_str_eq(options->all.at[i].def->name, name)) return &options->all.at[i];
  return NULL;
}

static bool read_spelling(qo_arena *arena, qo_option *o, qo_error *error) {
  bool is_list = o->def->kind == QO_OPTION_LIST;
  if (o->spelling) {
    const char *text = qo_unescape(arena, qo_unwrap(arena, o->spelling, is_list ? "{" : "{'\""));
    // A printed pipeline shows `name=` for an option that has neither a value nor a default.
    if ((*text || *default_of(o->def)) && !set_option(arena, o, text, error)) return false;
  }
  for (const char *rest = o->text ? o->text : default_of(o->def); is_list && *rest;) {
    const char *element = qo_unwrap(arena, qo_take_piece(arena, &rest, ","), "'\"");
    if (*element) add_element(arena, o, expand_home(arena, element));
  }
  return true;
}

static bool refuse_option(qo_arena *arena, const qo_options *options, const char *name,
                          qo_error *error) {
  const char **names = QO_NEW(arena, const char *, options->all.count + 1);
  for (int64_t i = 0; i < options->all.count; ++i) names[i] = options->all.at[i].def->name;
  const char *hint = qo_suggest_name(arena, name, names);
  if (!*hint && *names)
    hint = qo_arena_printf(arena, "; it has %s", qo_str_join(arena, names, ", "));
  return qo_fail(error, "no such option %s%s", name, hint);
}

bool qo_options_parse(qo_arena *arena, const qo_option_def *table, const char *text,
                      qo_options *out_options, qo_error *error) {
  *out_options = (qo_options){0};
  for (; table && table->name; ++table) qo_options_add(arena, out_options, table);
  while (*text) {
    char *value = qo_take_piece(arena, &text, " \t\r\n");
    const char *name = strsep(&value, "=");
    if (!*name && !value) continue;
    qo_option *o = look_up(out_options, name);
    if (!o) return refuse_option(arena, out_options, name, error);
    o->spelling = value ? value : "";
  }
  for (int64_t i = 0; i < out_options->all.count; ++i)
    if (!read_spelling(arena, &out_options->all.at[i], error))
      return qo_fail(error, "the option %s", error->message);
  return true;
}

bool qo_option_exists(const qo_options *options, const char *name) {
  return look_up(options, name);
}

static const qo_option *find(const qo_options *options, const char *name) {
  const qo_option *o = look_up(options, name);
  if (!o && options && options->on_unknown) options->on_unknown(options->owner, name);
  return o;
}

bool qo_option_is_set(const qo_options *options, const char *name) {
  const qo_option *o = find(options, name);
  return o && o->text;
}

const char *qo_option_string(const qo_options *options, const char *name) {
  const qo_option *o = find(options, name);
  if (!o) return "";
  return o->text ? o->text : default_of(o->def);
}

bool qo_option_is(const qo_options *options, const char *name, const char *text) {
  return qo_str_eq(qo_option_string(options, name), text);
}

bool qo_option_bool(const qo_options *options, const char *name) {
  return find(options, name) && qo_str_index(qo_option_string(options, name), truths) >= 0;
}

int64_t qo_option_int(const qo_options *options, const char *name) {
  return strtoll(qo_option_string(options, name), NULL, 10);
}

double qo_option_float(const qo_options *options, const char *name) {
  return strtod(qo_option_string(options, name), NULL);
}

int64_t qo_option_choice(const qo_options *options, const char *name) {
  const qo_option *o = find(options, name);
  return o ? qo_str_index(qo_option_string(options, name), o->def->choices) : -1;
}

const char *const *qo_option_list(const qo_options *options, const char *name) {
  static const char *const nothing[] = {NULL};
  const qo_option *o = find(options, name);
  return o && o->elements.count ? o->elements.at : nothing;
}

void qo_options_add(qo_arena *arena, qo_options *options, const qo_option_def *def) {
  QO_PUSH(arena, &options->all, (qo_option){.def = def});
}

bool qo_options_set(qo_arena *arena, qo_options *options, const char *name, const char *text,
                    qo_error *error) {
  qo_option *o = look_up(options, name);
  if (!o) return qo_fail(error, "'%s' does not exist", name);
  if (!set_option(arena, o, qo_arena_printf(arena, "%s", text), error)) return false;
  if (o->def->kind != QO_OPTION_LIST) o->elements.count = 0;
  add_element(arena, o, expand_home(arena, o->text));
  return true;
}
