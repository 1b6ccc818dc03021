#include "lib/driver/checks.h"

#include "lib/driver/check_line.h"
#include "lib/support/arguments.h"

#include <string.h>

const qo_option_def qo_check_generation_flags[] = {
    {"generate-checks", QO_OPTION_BOOL,
     .help = "Print the input, with FileCheck lines for its result"},
    {0},
};

static qo_words split_lines(qo_arena *arena, const char *text) {
  qo_words lines = {0};
  while (*text) {
    size_t length = strcspn(text, "\n");
    bool has_return = length > 0 && text[length - 1] == '\r';
    QO_PUSH(arena, &lines, qo_arena_copy(arena, text, has_return ? length - 1 : length));
    text += text[length] ? length + 1 : length;
  }
  return lines;
}

static const char *unindent(const char *line) { return line + strspn(line, " \t"); }

static bool is_split_marker(const char *line) { return qo_str_starts_with(line, "// -----"); }

static bool is_comment(const char *line) { return qo_str_starts_with(unindent(line), "//"); }

// Those with other prefixes belong to other RUN lines.
static bool is_check(const char *line) {
  if (!is_comment(line)) return false;
  const char *directive = unindent(unindent(line) + strlen("//"));
  if (!qo_str_starts_with(directive, "CHECK")) return false;
  directive += strlen("CHECK");
  for (const char *const *kind =
           QO_NAMES(":", "{", "-LABEL", "-SAME", "-NEXT", "-NOT", "-DAG", "-EMPTY", "-COUNT-");
       *kind; ++kind)
    if (qo_str_starts_with(directive, *kind)) return true;
  return false;
}

// "@name(" if the line starts a function, else NULL.
static const char *function_label(qo_arena *arena, const char *line) {
  const char *op = unindent(line), *symbol = strchr(op, '@');
  size_t length = strcspn(op, " ");
  if (!symbol || is_comment(line) || !qo_str_ends_with(qo_arena_copy(arena, op, length), ".func"))
    return NULL;
  length = strcspn(symbol, "(");
  return symbol[length] ? qo_arena_copy(arena, symbol, length + 1) : NULL;
}

typedef struct {
  qo_arena arena;
  FILE *out;
  qo_words input;
  int64_t printed;   // Of the lines of the input.
  bool is_at_blank;  // The last line that was printed is empty.
  qo_string waiting; // Checks that are not printed yet.
  bool has_place;    // They belong before the next line of the input.
  qo_captures captures;
} merger;

static void print_input_until(merger *m, int64_t end) {
  bool follows_checks = false;
  for (; m->printed < end; ++m->printed) {
    const char *line = m->input.at[m->printed];
    bool is_blank = !*unindent(line),
         is_dropped = is_check(line) || (is_blank && follows_checks && m->is_at_blank);
    follows_checks = is_dropped;
    if (is_dropped) continue;
    fprintf(m->out, "%s\n", line);
    m->is_at_blank = is_blank;
  }
}

static void print_waiting(merger *m) {
  if (m->waiting.length) fputs(m->waiting.text, m->out);
  m->waiting = (qo_string){0};
  m->has_place = false;
}

static int64_t end_of_chunk(const merger *m) {
  int64_t end = m->printed;
  while (end < m->input.count && !is_split_marker(m->input.at[end])) ++end;
  return end;
}

// What has no function of the input to stand before comes last.
static void end_chunk(merger *m, int64_t end) {
  if (m->has_place) print_waiting(m);
  print_input_until(m, end);
  print_waiting(m);
}

// FileCheck needs the checks in the order of the result, so this never goes back. Those of a
// function that is new, or has moved up, wait for the next one.
static void move_to_function(merger *m, const char *label) {
  if (m->has_place) print_waiting(m);
  for (int64_t i = m->printed, end = end_of_chunk(m); i < end; ++i)
    if (qo_str_eq(function_label(&m->arena, m->input.at[i]), label)) {
      print_input_until(m, i);
      m->has_place = true;
      return;
    }
}

static void add_check(merger *m, const char *directive, const char *pattern) {
  int length = (int)strcspn(pattern, "\n");
  qo_string_printf(&m->arena, &m->waiting, "// %-12s %.*s\n", directive, length, pattern);
  if (pattern[length]) add_check(m, "CHECK-SAME:", pattern + length + 1);
}

// A label can hold no capture, so the rest of its line is a check of its own.
static void add_function(merger *m, const char *line, const char *label) {
  m->captures = (qo_captures){.file = m->captures.file};
  const char *rest = strstr(line, label) + strlen(label);
  const char *head = qo_arena_copy(&m->arena, line, (size_t)(rest - line));
  add_check(m, "CHECK-LABEL:", qo_check_pattern(&m->arena, &m->captures, unindent(head)));
  add_check(m, "CHECK-SAME:",
            qo_arena_printf(&m->arena, "  %s", qo_check_pattern(&m->arena, &m->captures, rest)));
}

static void add_result(merger *m, qo_words result) {
  bool follows_check = false, is_in_wrapper = false;
  size_t margin = 0;
  for (int64_t i = 0; i < result.count; ++i) {
    const char *line = result.at[i], *label = function_label(&m->arena, line);
    bool is_wrapper = qo_str_eq(line, "module {") || (is_in_wrapper && qo_str_eq(line, "}"));
    if (is_wrapper) is_in_wrapper = !is_in_wrapper;
    if (is_split_marker(line)) {
      int64_t end = end_of_chunk(m);
      end_chunk(m, end);
      print_input_until(m, QO_MIN(end + 1, m->input.count));
    } else if (label) {
      move_to_function(m, label);
      margin = (size_t)(unindent(line) - line);
      add_function(m, line, label);
    } else if (*line && !is_wrapper) {
      const char *text = line + QO_MIN(margin, (size_t)(unindent(line) - line));
      add_check(m, follows_check ? "CHECK-NEXT:" : "CHECK:",
                qo_check_pattern(&m->arena, &m->captures, text));
    }
    follows_check = *line && !is_wrapper && !is_split_marker(line);
  }
  end_chunk(m, m->input.count);
}

void qo_print_with_checks(FILE *out, qo_test_source source, const char *result) {
  merger m = {.out = out, .captures.file = source.name};
  m.input = split_lines(&m.arena, source.text);
  if (!strstr(source.text, "RUN:")) fprintf(out, "// RUN: %s\n\n", source.run_line);
  add_result(&m, split_lines(&m.arena, result));
  qo_arena_clear(&m.arena);
}
