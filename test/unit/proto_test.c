#include "scratch.h"

#include "lib/formats/proto.h"
#include "lib/formats/proto/options.pb-c.h"
#include "lib/formats/proto/statistics.pb-c.h"
#include "lib/formats/proto/xla.pb-c.h"

#include <string.h>

static const ProtobufCMessageDescriptor *const OPTIONS = &qo__quantization_options__descriptor;

static void *parse(scratch *s, const ProtobufCMessageDescriptor *type, const char *text) {
  return qo_proto_parse(&s->arena, type, text, strlen(text), NULL, &s->error);
}

static void assert_reads_as(scratch *s, const ProtobufCMessageDescriptor *type, const char *text,
                            const char *line) {
  const ProtobufCMessage *message = parse(s, type, text);
  if (!message) fail_msg("%s", s->error.message);
  assert_string_equal(qo_proto_print_line(&s->arena, message), line);
  assert_string_equal(qo_proto_print_line(&s->arena, parse(s, type, line)), line);
}

static void assert_refused(scratch *s, const char *text, const char *message) {
  assert_null(parse(s, OPTIONS, text));
  assert_error_contains(s, message);
}

SCRATCH_TEST(methods_print_as_in_attributes) {
  assert_reads_as(s, &qo__method__descriptor, "static_range_ptq{}", "static_range_ptq { }");
  assert_reads_as(
      s, &qo__method__descriptor,
      "weight_only_ptq: <input_quantized_types {key: 0, value {dimension_specs {dimension: 0}}}>",
      "weight_only_ptq { input_quantized_types { key: 0 value { dimension_specs { dimension: 0 } } "
      "} }");
  assert_reads_as(s, &qo__method__descriptor, " # nothing", "");
}

SCRATCH_TEST(scalars_in_every_spelling) {
  assert_reads_as(
      s, &qo__dot_dimension_numbers__descriptor,
      "lhs_batch_dimensions: [0x1F, 017, - 9223372036854775808]; rhs_batch_dimensions: []",
      "lhs_batch_dimensions: 31 lhs_batch_dimensions: 15 lhs_batch_dimensions: "
      "-9223372036854775808");
  assert_reads_as(
      s, &qo__histogram_statistics__descriptor,
      "bin_width: .5f lower_bound: -1e+2 hist_freq: [-Infinity, NaN, 1.0000001]",
      "bin_width: 0.5 lower_bound: -100 hist_freq: -inf hist_freq: nan hist_freq: 1.00000012");
  assert_reads_as(s, OPTIONS, "op_set: 2 freeze_all_variables: f enable_two_input_tensors: 1",
                  "op_set: XLA freeze_all_variables: false enable_two_input_tensors: true");
}

SCRATCH_TEST(strings_join_and_unescape) {
  assert_reads_as(s, OPTIONS, "tags: 'a\"#' \"\\x41\\101\\\\\" '\\u00e9\\ud83d\\ude00'",
                  "tags: \"a\\\"#AA\\\\\\303\\251\\360\\237\\230\\200\"");
}

SCRATCH_TEST(last_entry_of_a_map_wins) {
  assert_reads_as(s, OPTIONS,
                  "representative_datasets: [{key: 'a' value {tfrecord_file_path: 'x'}}, {key: "
                  "'b'}, {key: 'a'}]",
                  "representative_datasets { key: \"a\" value { } } representative_datasets { key: "
                  "\"b\" value { } }");
}

SCRATCH_TEST(comment_ends_at_a_lone_carriage_return) {
  const char text[] = "# Options\rop_set: XLA\r";
  qo_proto_field_uses uses = {0};
  const ProtobufCMessage *options =
      qo_proto_parse(&s->arena, OPTIONS, text, strlen(text), &uses, &s->error);
  assert_string_equal(qo_proto_print(&s->arena, options), "op_set: XLA\n");
  assert_int_equal(uses.at[0].line, 2);
}

SCRATCH_TEST(file_from_windows_with_its_uses) {
  const char text[] = "\xEF\xBB\xBF# Options\r\ndebugger_config {\r\n  log_dir_path: ''\r\n}\r\n";
  qo_proto_field_uses uses;
  const ProtobufCMessage *options = qo_proto_parse_file(
      &s->arena, OPTIONS, scratch_write(s, "o.pbtxt", text, strlen(text)), &uses, &s->error);
  assert_string_equal(qo_proto_print(&s->arena, options), "debugger_config {\n}\n");
  assert_int_equal(uses.count, 2);
  assert_string_equal(uses.at[1].path, "debugger_config.log_dir_path");
  assert_true(uses.at[1].line == 3 && uses.at[1].column == 3);
  assert_null(qo_proto_parse_file(&s->arena, OPTIONS, scratch_write(s, "o.pbtxt", "\xFF\xFEo", 3),
                                  NULL, &s->error));
  assert_error_contains(s, "o.pbtxt:1:1: the text is in UTF-16");
}

SCRATCH_TEST(errors_have_a_line_and_a_column) {
  assert_refused(
      s, "\n opset: TF",
      "2:2: QuantizationOptions has no field 'opset'; it has quantization_method, op_set");
  assert_refused(s, "op_set: xla",
                 "1:9: 'op_set' cannot be 'xla'; it is one of OP_SET_UNSPECIFIED, TF");
  assert_refused(s, "op_set: 9", "cannot be '9'");
  assert_refused(s, "op_set TF", "1:8: expected ':', but found 'TF'");
  assert_refused(s, "op_set: TF op_set: XLA", "1:12: 'op_set' is set twice");
  assert_refused(s, "op_set: [TF]", "but found '['");
  assert_refused(s, "debugger_config { ", "1:19: expected a field or '}', but the text ends");
  assert_refused(s, "debugger_config < }", "expected a field or '>', but found '}'");
  assert_refused(s, "min_num_elements_for_weights: 9223372036854775808", "a 64-bit integer");
  assert_refused(s, "min_num_elements_for_weights: 1.5", "cannot be '1.5'");
  assert_refused(s, "freeze_all_variables: 2", "true or false");
  assert_refused(s, "tags: 'a\ntags: 'b'", "1:7: this string is not closed");
  assert_refused(s, "tags: 'a\\.b'", "1:9: invalid escape");
  assert_refused(s, "tags: 'a\\0'", "cannot hold a NUL");
  assert_null(parse(s, &qo__method__descriptor, "no_quantization {} weight_only_ptq {}"));
  assert_error_contains(s, "1:20: 'weight_only_ptq' and 'no_quantization' exclude each other");
}

// None of our messages can hold itself, so this makes one that does.
static ProtobufCMessageDescriptor recursive;

static void init_recursive(ProtobufCMessage *message) { message->descriptor = &recursive; }

SCRATCH_TEST(nesting_is_limited) {
  static ProtobufCFieldDescriptor field;
  field = qo__matcher_spec__descriptor.fields[0];
  field.descriptor = &recursive;
  recursive = qo__matcher_spec__descriptor;
  recursive.fields = &field;
  recursive.message_init = init_recursive;
  qo_string text = {0};
  for (int i = 0; i < 100; ++i) qo_string_printf(&s->arena, &text, "function_name {");
  assert_null(parse(s, &recursive, text.text));
  assert_error_contains(s, "nest more than 64 deep");
}

SCRATCH_TEST(binary_form_has_tensorflows_numbers) {
  const char bytes[] = "\x12\x04"
                       "conv\x1A\x04"
                       "main";
  const ProtobufCMessageDescriptor *type = &qo__quantization_unit__descriptor;
  const Qo__QuantizationUnit *unit = qo_proto_decode(&s->arena, type, bytes, strlen(bytes));
  assert_string_equal(unit->node_name, "conv");
  assert_string_equal(unit->func_name, "main");
  assert_string_equal(qo_proto_encode(&s->arena, &unit->base).text, bytes);
  assert_null(qo_proto_read(&s->arena, type, scratch_write(s, "u.pb", bytes, 4), &s->error));
  assert_error_contains(s, "u.pb' is truncated or is no binary QuantizationUnit");
}

int proto_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_SCRATCH(methods_print_as_in_attributes),
      WITH_SCRATCH(scalars_in_every_spelling),
      WITH_SCRATCH(strings_join_and_unescape),
      WITH_SCRATCH(last_entry_of_a_map_wins),
      WITH_SCRATCH(comment_ends_at_a_lone_carriage_return),
      WITH_SCRATCH(file_from_windows_with_its_uses),
      WITH_SCRATCH(errors_have_a_line_and_a_column),
      WITH_SCRATCH(nesting_is_limited),
      WITH_SCRATCH(binary_form_has_tensorflows_numbers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
