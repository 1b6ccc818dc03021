// Mutations of attributes. They work on the text, and so on any dialect's own attributes too.
#include "lib/debug/fuzz/mutate.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 2048 };

// Words that can stand for each other, where no row says so.
static const char *const *const alternatives[] = {
    QO_NAMES("true", "false"),       QO_NAMES("EQ", "NE", "GE", "GT", "LE", "LT"),
    QO_NAMES("FLOAT", "TOTALORDER"), QO_NAMES("NONE", "RELU", "RELU6", "RELU_N1_TO_1"),
    QO_NAMES("SAME", "VALID"),       QO_NAMES("NHWC", "NCHW"),
};

// A number or a word within the text.
typedef struct {
  int start, end;
} token;
typedef QO_LIST(token) token_list;

static bool is_in_token(char c) { return isalnum((unsigned char)c) || (c && strchr("_.+-", c)); }

// A type follows a colon, and stays as it is. So does the "i64" of array<i64: ...>.
static token_list find_tokens(qo_arena *arena, const char *text) {
  token_list tokens = {0};
  for (int at = 0; text[at];) {
    if (qo_str_starts_with(text + at, " : ")) at += 3 + (int)strcspn(text + at + 3, ",]}");
    int end = at;
    while (is_in_token(text[end])) ++end;
    if (end > at && !(text[end] && strchr(":<", text[end])) &&
        !qo_str_starts_with(text + end, " ="))
      QO_PUSH(arena, &tokens, (token){at, end});
    at = end > at || !text[at] ? end : at + 1;
  }
  return tokens;
}

static const char *other_word(qo_mutation *m, const char *word, const char *const *one_of) {
  for (int64_t i = 0; qo_str_index(word, one_of) < 0; ++i) {
    if (i == QO_COUNT(alternatives)) return word;
    one_of = alternatives[i];
  }
  int64_t count = 1;
  while (one_of[count]) ++count;
  return count == 1 ? word
                    : one_of[(qo_str_index(word, one_of) + 1 + qo_choose(m, count - 1)) % count];
}

static const char *other_token(qo_mutation *m, const char *word, const char *const *one_of) {
  char *end;
  double number = strtod(word, &end);
  if (*end || !(number > -0x1p40 && number < 0x1p40)) return other_word(m, word, one_of);
  if (strchr(word, '.')) {
    const double floats[] = {0, 1, -number, number * 2, number / 2, number + 1, number * 1.3};
    return qo_arena_printf(m->b->arena, "%e", floats[qo_choose(m, QO_COUNT(floats))]);
  }
  int64_t n = (int64_t)number;
  const int64_t integers[] = {n + 1, n + 1, n - 1, n - 1, 0, 1, 2, -1, 2 * n, n / 2};
  return qo_arena_printf(m->b->arena, "%" PRId64, integers[qo_choose(m, QO_COUNT(integers))]);
}

static const char *word_at(qo_mutation *m, const char *text, token t) {
  return qo_arena_copy(m->b->arena, text + t.start, (size_t)(t.end - t.start));
}

static const char *with_word(qo_mutation *m, const char *text, token t, const char *word) {
  return qo_arena_printf(m->b->arena, "%.*s%s%s", t.start, text, word, text + t.end);
}

static const char *other_text(qo_mutation *m, const char *text, const char *const *one_of) {
  token_list tokens = find_tokens(m->b->arena, text);
  if (tokens.count == 0) return text;
  int64_t first = qo_choose(m, tokens.count), second = qo_choose(m, tokens.count);
  token early = tokens.at[QO_MIN(first, second)], late = tokens.at[QO_MAX(first, second)];
  if (first != second && qo_choose(m, 3) == 0)
    return with_word(m, with_word(m, text, late, word_at(m, text, early)), early,
                     word_at(m, text, late));
  return with_word(m, text, tokens.at[first],
                   other_token(m, word_at(m, text, tokens.at[first]), one_of));
}

typedef struct {
  MlirOperation op;
  const char *name;
  const char *const *one_of;
} place;

// The inherent ones, also those left at their defaults. For an op without a row, all.
static place choose_place(qo_mutation *m) {
  QO_LIST(place) places = {0};
  for (int64_t i = 0; i < m->ops.count; ++i) {
    MlirOperation op = m->ops.at[i];
    const qo_op_def *row = qo_row(op);
    if (qo_is_constant_op(op)) continue;
    for (const qo_inherent_def *def = row ? row->attrs : NULL; def && def->name; ++def)
      if (!QO_IS_NULL(qo_attr(op, def->name)))
        QO_PUSH(m->b->arena, &places, (place){op, def->name, def->one_of});
    qo_attrs written = row && row->attrs ? QO_NO_ATTRS : qo_op_attrs(m->b->arena, op);
    for (int64_t k = 0; k < written.count; ++k)
      QO_PUSH(m->b->arena, &places, (place){op, written.at[k].name});
  }
  return places.count ? places.at[qo_choose(m, places.count)] : (place){0};
}

bool qo_mutate_attribute(qo_mutation *m) {
  place p = choose_place(m);
  if (!p.name) return false;
  MlirAttribute old = qo_attr(p.op, p.name);
  if (qo_list_size(old) > LONGEST_TEXT || qo_as_bytes(old).length > LONGEST_TEXT) return false;
  MlirAttribute value =
      mlirAttributeParseGet(m->b->context, qo_ref(other_text(m, qo_attr_text(old), p.one_of)));
  if (QO_IS_NULL(value) || QO_SAME(value, old)) return false;
  qo_set_attr(m->b, p.op, p.name, value);
  return true;
}
