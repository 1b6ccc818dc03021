#include "lib/driver/help.h"

#include "lib/driver/command_line.h"
#include "lib/driver/op_reference.h"
#include "lib/driver/reference.h"
#include "lib/ir/options.h"
#include "lib/ir/pattern_names.h"
#include "lib/ir/suggestion.h"

#include <stdlib.h>
#include <string.h>

enum { TEXT_COLUMN = 36, LINE_WIDTH = 100 };

// The text starts a line of its own after a name that is too long, and is wrapped at blanks.
static void print_entry(const char *name, const char *text) {
  int column = printf("  %s", name);
  if (column + 2 > TEXT_COLUMN) column = LINE_WIDTH;
  for (bool is_first = true; *(text += strspn(text, " \t\n")); is_first = false) {
    int length = (int)strcspn(text, " \t\n");
    if (column + 1 + length > LINE_WIDTH) {
      putchar('\n');
      column = 0;
    }
    int gap = is_first || column == 0 ? TEXT_COLUMN - column : 1;
    column += printf("%*s%.*s", gap, "", length, text);
    text += length;
  }
  putchar('\n');
}

static void print_flag(const qo_option_def *def) {
  qo_arena arena = {0};
  const char *value = "";
  if (def->kind != QO_OPTION_BOOL)
    value = qo_arena_printf(&arena, def->may_be_bare ? "[=<%s>]" : "=<%s>",
                            def->kind == QO_OPTION_LIST ? "string"
                                                        : qo_option_placeholder(&arena, def));
  qo_string text = {0};
  qo_string_printf(&arena, &text, "%s", def->help ? def->help : "");
  if (def->default_value && *def->default_value)
    qo_string_printf(&arena, &text, " (default: %s)", def->default_value);
  if (def->kind == QO_OPTION_LIST) qo_string_printf(&arena, &text, " (can be repeated)");
  print_entry(qo_arena_printf(&arena, "--%s%s", def->name, value), text.text);
  qo_arena_clear(&arena);
}

void qo_print_flags(const qo_option_def *table) {
  for (; table->name; ++table) print_flag(table);
}

//===--- --help -------------------------------------------------------------------------------===//

bool qo_asks_for_help(int argc, char **argv) {
  for (int i = 1; i < argc && !qo_str_eq(argv[i], "--"); ++i)
    if (qo_str_index(argv[i], QO_NAMES("--help", "-help", "-h")) >= 0) return true;
  return false;
}

typedef enum { OUR_FLAG, OUR_PASS, MLIR_PASS, MLIR_FLAG } section;

static section section_of(const qo_known_flag *flag) {
  if (flag->is_pass) return qo_find_pass(flag->name) ? OUR_PASS : MLIR_PASS;
  return qo_option_exists(qo_default_flags(), flag->name) ? OUR_FLAG : MLIR_FLAG;
}

static const qo_option_def *row_of(const qo_known_flag *flag) {
  const qo_option *option = qo_default_flags()->all.at;
  while (!qo_str_eq(option->def->name, flag->name)) ++option;
  return option->def;
}

void qo_print_help(void) {
  static const char *const headings[] = {
      [OUR_FLAG] = "Flags:",
      [OUR_PASS] = "Passes (--help-pass=NAME shows the rule and the options of one):",
      [MLIR_PASS] = "MLIR's passes:",
      [MLIR_FLAG] = "MLIR's flags (--help-hidden lists their values, and more of them):",
  };
  puts("usage: quant-opt [INPUT] [-PASS[='option=value ...']]... [-o OUTPUT] [flags]\n\n"
       "Runs quantization passes on TensorFlow and StableHLO modules.");
  qo_arena arena = {0};
  qo_known_flags flags = qo_bridge_list_flags(&arena);
  for (section s = OUR_FLAG; s <= MLIR_FLAG; ++s) {
    printf("\n%s\n", headings[s]);
    for (const qo_known_flag *flag = flags.at; flag < flags.at + flags.count; ++flag) {
      if (flag->is_hidden || section_of(flag) != s) continue;
      if (s == OUR_FLAG)
        print_flag(row_of(flag));
      else if (flag->placeholder)
        print_entry(qo_arena_printf(&arena, "--%s=<%s>", flag->name, flag->placeholder),
                    flag->help);
      else
        print_entry(qo_arena_printf(&arena, "--%s", flag->name), flag->help);
    }
  }
  qo_arena_clear(&arena);
}

//===--- References ---------------------------------------------------------------------------===//

const qo_option_def qo_reference_flags[] = {
    {"help-pass", QO_OPTION_STRING, .help = "Describe this pass with its options and patterns"},
    {"help-op", QO_OPTION_STRING, .help = "Describe this op, or list the ops of this dialect"},
    {"list-patterns", QO_OPTION_BOOL, .help = "List each pattern with the passes that apply it"},
    {"pass-reference", QO_OPTION_BOOL, .help = "Describe all of quant-opt's passes in Markdown"},
    {"format-reference", QO_OPTION_BOOL, .help = "Describe the model formats in Markdown"},
    {0},
};

bool qo_asks_for_reference(MlirContext context) {
  const qo_options *flags = qo_flags(context);
  return qo_option_is_set(flags, "help-pass") || qo_option_is_set(flags, "help-op") ||
         qo_option_bool(flags, "list-patterns") || qo_option_bool(flags, "pass-reference") ||
         qo_option_bool(flags, "format-reference");
}

static void print_patterns_of(const qo_pass_def *pass) {
  const char *heading = "\nPatterns:\n\n";
  for (const qo_pattern_set *set = pass->patterns; set && *set; ++set)
    for (qo_pattern_set pattern = *set; *pattern; ++pattern, heading = "")
      printf("%s- `%s`\n", heading, (*pattern)->name);
}

static bool print_pass(qo_arena *arena, const char *name, qo_error *error) {
  const qo_pass_def *pass = qo_find_pass(name);
  if (pass) {
    qo_print_pass_section(stdout, pass);
    print_patterns_of(pass);
    return true;
  }
  qo_known_flags flags = qo_bridge_list_flags(arena);
  const char **names = QO_NEW(arena, const char *, flags.count + 1), **end = names;
  for (int64_t i = 0; i < flags.count; ++i)
    if (flags.at[i].is_pass) *end++ = flags.at[i].name;
  if (qo_str_index(name, names) < 0)
    return qo_fail(error, "there is no pass '%s'%s", name, qo_suggest_name(arena, name, names));
  qo_bridge_print_pass_help(name);
  return true;
}

bool qo_print_reference(MlirContext context, qo_error *error) {
  const qo_options *flags = qo_flags(context);
  if (qo_option_bool(flags, "pass-reference")) qo_print_pass_reference(stdout);
  if (qo_option_bool(flags, "format-reference")) qo_print_format_reference(stdout);
  if (qo_option_bool(flags, "list-patterns")) qo_print_patterns(stdout);
  qo_arena arena = {0};
  const char *pass = qo_option_string(flags, "help-pass");
  bool ok = (!qo_option_is_set(flags, "help-pass") ||
             print_pass(&arena, pass + strspn(pass, "-"), error)) &&
            (!qo_option_is_set(flags, "help-op") ||
             qo_print_op_reference(stdout, context, qo_option_string(flags, "help-op"), error));
  qo_arena_clear(&arena);
  return ok;
}
