#include "lib/support/arguments.h"

#include "lib/support/file.h"
#include "lib/support/printable.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_help(qo_arena *arena, const qo_command *command) {
  static const char row[] = "  --%-22s %s\n";
  printf("usage: %s %s [flags]\n\n%s\n\n", command->name, command->operands, command->summary);
  for (const qo_flag *flag = command->flags; flag->name; ++flag) {
    const char *spelling = flag->name;
    if (flag->value_name)
      spelling =
          qo_arena_printf(arena, flag->implied ? "%s[=%s]" : "%s=%s", flag->name, flag->value_name);
    printf(row, spelling, flag->help);
  }
  printf(row, "help", "Print this text");
  printf(row, "version", "Print the version");
}

// Prints what --help or --version asks for. False for any other flag.
static bool answer(qo_arena *arena, const qo_command *command, const char *flag) {
  if (qo_str_eq(flag, "help") || qo_str_eq(flag, "h"))
    print_help(arena, command);
  else if (qo_str_eq(flag, "version"))
    printf("%s %s\nMLIR %s\n", command->name, QO_VERSION, QO_MLIR_VERSION);
  else
    return false;
  return true;
}

static bool store_value(qo_arena *arena, const qo_flag *flag, const char *value, qo_error *error) {
  if (!value || !*value)
    return qo_fail(error, "--%s needs a value: --%s=%s", flag->name, flag->name, flag->value_name);
  char *end;
  errno = 0;
  if (flag->text) *flag->text = value;
  if (flag->texts) QO_PUSH(arena, flag->texts, value);
  if (flag->count) {
    *flag->count = strtoll(value, &end, 10);
    if (errno || *end || *flag->count < 0)
      return qo_fail(error, "--%s takes a whole number from 0 up, not '%s'", flag->name, value);
  }
  if (flag->number) {
    *flag->number = strtod(value, &end);
    if (*end || !isfinite(*flag->number))
      return qo_fail(error, "--%s takes a number, not '%s'", flag->name, value);
  }
  return true;
}

// `*next` is the argument after the flag, and is consumed if it is the flag's value.
static bool parse_flag(qo_arena *arena, const qo_command *command, const char *text, char ***next,
                       qo_error *error) {
  const char *equals = strchr(text, '=');
  const char *name = qo_arena_copy(arena, text, strcspn(text, "="));
  const qo_flag *flag = command->flags;
  while (flag->name && !qo_str_eq(flag->name, name)) ++flag;
  if (!flag->name) return qo_fail(error, "there is no flag --%s; see --help", name);
  if (flag->given) *flag->given = true;
  if (!flag->value_name) return !equals || qo_fail(error, "--%s takes no value", name);
  const char *value = equals ? equals + 1 : flag->implied;
  if (!value && **next && !qo_str_starts_with(**next, "--")) value = *(*next)++;
  return store_value(arena, flag, value, error);
}

bool qo_command_parse(qo_arena *arena, const qo_command *command, int argc, char **argv,
                      qo_words *out_operands, int *out_status) {
  *out_operands = (qo_words){0};
  *out_status = 0;
  qo_error error;
  bool ok = true, flags_ended = false;
  for (char **next = argv + 1; ok && argc > 0 && *next;) {
    const char *argument = *next++;
    if (flags_ended || argument[0] != '-' || !argument[1]) {
      QO_PUSH(arena, out_operands, argument);
      continue;
    }
    const char *flag = argument + (argument[1] == '-' ? 2 : 1);
    if (answer(arena, command, flag)) {
      if (!qo_flush_stdout(&error)) *out_status = qo_command_fail(command, &error);
      return false;
    }
    flags_ended = !*flag;
    ok = flags_ended || parse_flag(arena, command, flag, &next, &error);
  }
  if (ok && out_operands->count < command->min_operands)
    ok = qo_fail(&error, "expected %s; see --help", command->operands);
  if (ok && out_operands->at && out_operands->count > command->max_operands)
    ok = qo_fail(&error, "expected %s, but '%s' follows; see --help", command->operands,
                 out_operands->at[command->max_operands]);
  if (!ok) *out_status = qo_command_fail(command, &error);
  return ok;
}

int qo_command_fail(const qo_command *command, const qo_error *error) {
  QO_SCRATCH(arena);
  fprintf(stderr, "%s: error: %s\n", command->name, qo_printable(&arena, error->message));
  return 1;
}
