#include "dialects/stablehlo/syntax.h"

#include "dialects/stablehlo/ops.h"

#include <string.h>

//===--- Reading a template -------------------------------------------------------------------===//

typedef struct {
  enum { END, TEXT, OPERANDS, ATTRS, DIRECTIVE, OPEN_GROUP, CLOSE_GROUP } kind;
  char text[32]; // A word, one other character, or the attribute that a directive is given.
  const qo_hlo_directive *directive;
} piece;

static const char word_characters[] = "abcdefghijklmnopqrstuvwxyz_";

// Takes a word, or else one character.
static void take_text(const char **cursor, piece *into) {
  size_t length = QO_MAX(strspn(*cursor, word_characters), 1);
  memcpy(into->text, *cursor, length);
  into->text[length] = '\0';
  *cursor += length;
}

static piece next_piece(const char **cursor) {
  if (!**cursor) return (piece){.kind = END};
  piece next = {.kind = TEXT};
  take_text(cursor, &next);
  if (next.text[0] == '<') next.kind = OPEN_GROUP;
  if (next.text[0] == '>') next.kind = CLOSE_GROUP;
  if (next.text[0] != '$') return next;

  take_text(cursor, &next);
  if (qo_str_eq(next.text, "operands")) return (piece){.kind = OPERANDS};
  if (qo_str_eq(next.text, "attrs")) return (piece){.kind = ATTRS};
  next.kind = DIRECTIVE;
  next.directive = qo_hlo_directives;
  while (!qo_str_eq(next.directive->name, next.text)) ++next.directive;
  if (next.directive->parse_value) {
    ++*cursor;
    take_text(cursor, &next);
    ++*cursor;
  }
  return next;
}

static const char *after_group(const char *cursor) { return strchr(cursor, '>') + 1; }

//===--- Parsing ------------------------------------------------------------------------------===//

typedef struct {
  qo_parser *p;
  const char *cursor;
  // Operands and optional groups find out only after a comma that it belongs to what follows them.
  bool holds_comma;
} parse_state;

static bool parse_operands(parse_state *state) {
  for (;;) {
    bool found;
    if (!qo_parse_optional_operand(state->p, &found)) return false;
    if (!found) return true;
    state->holds_comma = qo_accept(state->p, ",");
    if (!state->holds_comma) return true;
  }
}

// Moves the cursor behind the group's comma and keyword, or behind the group if it is absent.
static void enter_group(parse_state *state) {
  state->holds_comma = state->holds_comma || qo_accept(state->p, ",");
  const char *inside = state->cursor + strspn(state->cursor, ", "), *after_keyword = inside;
  piece first = next_piece(&after_keyword);
  if (!state->holds_comma || (first.kind == TEXT && !qo_accept(state->p, first.text))) {
    state->cursor = after_group(inside);
    return;
  }
  state->cursor = first.kind == TEXT ? after_keyword : inside;
  state->holds_comma = false;
}

static bool parse_directive(qo_parser *p, const piece *next) {
  if (next->directive->parse) return next->directive->parse(p);
  MlirAttribute value;
  if (!next->directive->parse_value(p, &value)) return false;
  qo_parser_set_attr(p, qo_intern(qo_parser_context(p), qo_ref(next->text)), value);
  return true;
}

static bool parse_piece(parse_state *state, const piece *next) {
  if (next->kind == CLOSE_GROUP || (next->kind == TEXT && next->text[0] == ' ')) return true;
  if (next->kind == OPEN_GROUP) {
    enter_group(state);
    return true;
  }
  if (state->holds_comma) {
    state->holds_comma = false;
    return qo_str_eq(next->text, ",") || qo_parse_error(state->p, "expected more after the comma");
  }
  switch (next->kind) {
  case TEXT: return qo_parse(state->p, next->text);
  case OPERANDS: return parse_operands(state);
  case ATTRS: return qo_parse_attr_dict(state->p);
  case DIRECTIVE: return parse_directive(state->p, next);
  default: return true;
  }
}

bool qo_hlo_parse(qo_parser *p) {
  const qo_hlo_details *details = qo_parser_row(p)->details;
  parse_state state = {.p = p, .cursor = details->syntax};
  for (;;) {
    piece next = next_piece(&state.cursor);
    if (!parse_piece(&state, &next)) return false;
    if (next.kind == END) return true;
  }
}

//===--- Printing -----------------------------------------------------------------------------===//

static bool shows_attr(const char *cursor, const char *name) {
  for (piece next = next_piece(&cursor); next.kind != END; next = next_piece(&cursor)) {
    if (next.kind != DIRECTIVE) continue;
    if (next.directive->parse_value && qo_str_eq(next.text, name)) return true;
    if (qo_str_index(name, next.directive->shows) >= 0) return true;
  }
  return false;
}

static bool is_absent_or_default(MlirOperation op, const char *name) {
  if (!qo_has_attr(op, name)) return true;
  const qo_inherent_def *attr = qo_row(op)->attrs;
  while (!qo_str_eq(attr->name, name)) ++attr;
  return attr->default_value && qo_str_eq(attr->default_value, qo_attr_text(qo_attr(op, name)));
}

static void print_other_attrs(qo_printer *p, MlirOperation op) {
  QO_LIST(const char *) elided = {0};
  for (const qo_inherent_def *attr = qo_row(op)->attrs; attr && attr->name; ++attr)
    if (is_absent_or_default(op, attr->name) ||
        shows_attr(qo_hlo_details_of(op)->syntax, attr->name))
      QO_PUSH(qo_printer_arena(p), &elided, attr->name);
  QO_PUSH(qo_printer_arena(p), &elided, NULL);
  qo_print_attr_dict(p, op, elided.at);
}

static bool has_group(MlirOperation op, const char *cursor) {
  piece next = next_piece(&cursor);
  while (next.kind != DIRECTIVE) next = next_piece(&cursor);
  return !is_absent_or_default(op, next.text);
}

void qo_hlo_print(qo_printer *p, MlirOperation op) {
  const char *cursor = qo_hlo_details_of(op)->syntax;
  for (piece next = next_piece(&cursor); next.kind != END; next = next_piece(&cursor)) {
    switch (next.kind) {
    case TEXT: qo_print(p, "%s", next.text); break;
    case OPERANDS: qo_print_values(p, qo_operands(qo_printer_arena(p), op)); break;
    case ATTRS: print_other_attrs(p, op); break;
    case DIRECTIVE:
      if (next.directive->print)
        next.directive->print(p, op);
      else
        next.directive->print_value(p, qo_attr(op, next.text));
      break;
    case OPEN_GROUP:
      if (!has_group(op, cursor)) cursor = after_group(cursor);
      break;
    default: break;
    }
  }
}
