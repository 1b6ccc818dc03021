// Regular expressions, and text for terminals.
#include "scratch.h"

#include "lib/support/printable.h"
#include "lib/support/regex.h"

static bool matches(scratch *s, const char *pattern, qo_regex_extent extent, const char *text) {
  bool found;
  const qo_regex *regex = qo_regex_compile(&s->arena, pattern, extent, &s->error);
  assert_true(qo_regex_match(regex, text, &found, &s->error));
  return found;
}

SCRATCH_TEST(full_and_partial_matches) {
  assert_true(matches(s, "conv", QO_REGEX_PARTIAL, "block/conv2"));
  assert_false(matches(s, "conv", QO_REGEX_FULL, "conv2"));
  assert_true(matches(s, "conv|conv2", QO_REGEX_FULL, "conv2"));
  assert_true(matches(s, "(c)af.", QO_REGEX_FULL, "caf\xC3\xA9"));
  assert_true(matches(s, "fc", QO_REGEX_PARTIAL, "\xFF/fc"));
  assert_false(matches(s, "fc", QO_REGEX_FULL,
                       "\xFF"
                       "fc"));
}

SCRATCH_TEST(bad_and_endless_patterns_fail) {
  assert_null(qo_regex_compile(&s->arena, "conv(", QO_REGEX_FULL, &s->error));
  assert_error_contains(s, "'conv(': missing closing parenthesis at offset 5");
  bool found;
  const qo_regex *regex = qo_regex_compile(&s->arena, "(a+)+", QO_REGEX_FULL, &s->error);
  assert_false(
      qo_regex_match(regex, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!", &found, &s->error));
  assert_error_contains(s, "match limit");
}

SCRATCH_TEST(controls_and_malformed_bytes_are_escaped) {
  assert_string_equal(qo_printable(&s->arena, "\xC3\xA9\x1B[2J\xC2\x9B\xE2\x82"),
                      "\xC3\xA9\\x1B[2J\\xC2\\x9B\\xE2\\x82");
  assert_string_equal(qo_valid_utf8(&s->arena, "a\n\xC0\x80\xED\xA0\x80"),
                      "a\n\\xC0\\x80\\xED\\xA0\\x80");
}

int text_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_SCRATCH(full_and_partial_matches),
      WITH_SCRATCH(bad_and_endless_patterns_fail),
      WITH_SCRATCH(controls_and_malformed_bytes_are_escaped),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
