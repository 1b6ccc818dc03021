#include "lib/support/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// Far more than any sensible pattern needs for a layer's name, and spent in milliseconds.
enum { MATCH_LIMIT = 1000000, HEAP_LIMIT_KIB = 64 * 1024 };

struct qo_regex {
  const char *pattern;
  pcre2_code *code;
  qo_regex_extent extent;
};

static void *allocate_in_arena(size_t size, void *arena) { return qo_arena_alloc(arena, 1, size); }
static void leave_in_arena(void *memory QO_UNUSED, void *arena QO_UNUSED) {}

static bool fail_with_status(qo_error *error, const char *verb, const char *pattern, int status) {
  PCRE2_UCHAR reason[256];
  pcre2_get_error_message(status, reason, sizeof reason);
  return qo_fail(error, "cannot %s the regular expression '%s': %s", verb, pattern, (char *)reason);
}

qo_regex *qo_regex_compile(qo_arena *arena, const char *pattern, qo_regex_extent extent,
                           qo_error *error) {
  pcre2_general_context *memory =
      pcre2_general_context_create(allocate_in_arena, leave_in_arena, arena);
  uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
  if (extent == QO_REGEX_FULL) options |= PCRE2_ANCHORED | PCRE2_ENDANCHORED;
  int status;
  size_t offset;
  pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &status,
                                   &offset, pcre2_compile_context_create(memory));
  if (!code) {
    fail_with_status(error, "read", pattern, status);
    qo_fail(error, "%s at offset %zu", error->message, offset);
    return NULL;
  }
  qo_regex *regex = QO_NEW(arena, qo_regex, 1);
  *regex = (qo_regex){qo_arena_printf(arena, "%s", pattern), code, extent};
  return regex;
}

bool qo_regex_match(const qo_regex *regex, const char *text, bool *out_matches, qo_error *error) {
  // Not from the regex's arena, which other threads may be using.
  pcre2_match_context *limits = pcre2_match_context_create(NULL);
  pcre2_match_data *data = pcre2_match_data_create(1, NULL);
  int status = PCRE2_ERROR_NOMEMORY;
  if (limits && data) {
    pcre2_set_match_limit(limits, MATCH_LIMIT);
    pcre2_set_heap_limit(limits, HEAP_LIMIT_KIB);
    status = pcre2_match(regex->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, data, limits);
  }
  *out_matches = status >= 0;
  // Anchors also hold next to a byte that is not UTF-8.
  if (*out_matches && regex->extent == QO_REGEX_FULL)
    *out_matches = pcre2_get_startchar(data) == 0 && !text[pcre2_get_ovector_pointer(data)[1]];
  pcre2_match_data_free(data);
  pcre2_match_context_free(limits);
  return status >= PCRE2_ERROR_NOMATCH || fail_with_status(error, "match", regex->pattern, status);
}
