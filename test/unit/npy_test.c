#include "scratch.h"

#include "lib/formats/npy.h"

#include <string.h>

static qo_npy_reader *open_file(scratch *s, int version, const char *header, const void *data,
                                size_t size) {
  qo_string bytes = {0};
  uint32_t length = (uint32_t)strlen(header);
  qo_string_printf(&s->arena, &bytes, "\x93NUMPY%c", version);
  qo_string_append(&s->arena, &bytes, "", 1);
  qo_string_append(&s->arena, &bytes, (const char *)&length, version == 1 ? 2 : 4);
  qo_string_append(&s->arena, &bytes, header, length);
  qo_string_append(&s->arena, &bytes, data, size);
  return qo_npy_open(scratch_write(s, "x.npy", bytes.text, bytes.length), &s->error);
}

static qo_npy_reader *open_array(scratch *s, const char *descr, const char *shape) {
  const char *header = qo_arena_printf(
      &s->arena, "{'descr': %s, 'fortran_order': False, 'shape': %s, }\n", descr, shape);
  return open_file(s, 1, header, "\0\2\0\0", 4);
}

static void assert_elements(qo_tensor *tensor, const char *type, qo_dims values) {
  assert_non_null(tensor);
  assert_string_equal(qo_tensor_format_type(tensor).text, type);
  for (int64_t i = 0; i < values.count; ++i)
    assert_int_equal(qo_tensor_int(tensor, i), values.at[i]);
}

SCRATCH_TEST(big_endian_in_every_version) {
  for (int version = 1; version <= 3; ++version) {
    qo_npy_reader *reader = open_file(
        s, version, "{\"shape\":(2L,),'fortran_order':False,'descr':'>i2'}", "\1\0\xFF\xFE", 4);
    assert_elements(qo_npy_read(s->ws, reader, &s->error), "tensor<2xi16>", QO_DIMS(256, -2));
    assert_elements(qo_npy_read_sample(s->ws, reader, 1, &s->error), "tensor<i16>", QO_DIMS(-2));
    assert_null(qo_npy_read_sample(s->ws, reader, 2, &s->error));
    qo_npy_close(reader);
  }
}

SCRATCH_TEST(fortran_order_whole_and_by_sample) {
  const uint8_t data[] = {0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11};
  qo_npy_reader *reader =
      open_file(s, 1, "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2, 3)}", data, 12);
  assert_elements(qo_npy_read_sample(s->ws, reader, 1, &s->error), "tensor<2x3xui8>",
                  qo_dims_range(6, 12));
  assert_elements(qo_npy_read(s->ws, reader, &s->error), "tensor<2x2x3xui8>", qo_dims_range(0, 12));
  assert_elements(qo_npy_read_sample(s->ws, reader, 0, &s->error), "tensor<2x3xui8>",
                  qo_dims_range(0, 6));
  qo_npy_close(reader);
}

SCRATCH_TEST(booleans_scalars_and_empty_arrays) {
  qo_npy_reader *readers[] = {open_array(s, "'|b1'", "(2,)"), open_array(s, "'<u4'", "()"),
                              open_array(s, "'<f2'", "(0, 3)")};
  assert_elements(qo_npy_read(s->ws, readers[0], &s->error), "tensor<2xi1>", QO_DIMS(0, 1));
  assert_elements(qo_npy_read(s->ws, readers[1], &s->error), "tensor<ui32>", QO_DIMS(512));
  assert_elements(qo_npy_read(s->ws, readers[2], &s->error), "tensor<0x3xf16>", QO_NO_DIMS);
  for (int64_t i = 0; i < QO_COUNT(readers); ++i) qo_npy_close(readers[i]);
}

SCRATCH_TEST(errors_name_the_cause) {
  const char *const arrays[][3] = {
      {"'<f4'", "(2,)", "x.npy': it is truncated: 4 bytes cannot hold [2] elements of f32"},
      {"'<f4'", "(4611686018427387904, 4)", "it is truncated"},
      {"'<f4'", "(-1,)", "malformed"},
      {"'<c32'", "()", "element type '<c32'"},
      {"'|O'", "()", "pickled"},
      {"[('a', '<f4')]", "()", "records"},
      {"'<f4'", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)", "more than 16 axes"}};
  for (int64_t i = 0; i < QO_COUNT(arrays); ++i) {
    assert_null(open_array(s, arrays[i][0], arrays[i][1]));
    assert_error_contains(s, arrays[i][2]);
  }
  const char *const files[][2] = {{"", "empty"},
                                  {"PK\3\4", ".npz"},
                                  {"1,2,3\n", "no .npy file"},
                                  {"\x93NUMPY\4\1", "version 4.1"},
                                  {"\x93NUMPY\1", "within its header"}};
  for (int64_t i = 0; i < QO_COUNT(files); ++i) {
    assert_null(
        qo_npy_open(scratch_write(s, "x.npy", files[i][0], strlen(files[i][0])), &s->error));
    assert_error_contains(s, files[i][1]);
  }
}

SCRATCH_TEST(samples_are_stacked_and_bf16_is_widened) {
  const char *path = scratch_path(s, "y.npy");
  qo_npy_writer writer = {.output = scratch_open(s, "y.npy"), .sample_count = 2};
  assert_true(qo_npy_append(s->ws, &writer, qo_scalar(s->ws, QO_BF16, 3), &s->error));
  assert_true(qo_npy_append(s->ws, &writer, qo_scalar(s->ws, QO_BF16, -4), &s->error));
  assert_true(qo_npy_finish(&writer, &s->error));
  scratch_commit(s);
  qo_string bytes = scratch_read(s, path);
  assert_int_equal(bytes.length, 128 + 8);
  assert_true(qo_str_starts_with(bytes.text + 10,
                                 "{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }"));
  assert_memory_equal(bytes.text + 128, ((float[]){3, -4}), 8);
}

SCRATCH_TEST(incomplete_array_replaces_nothing) {
  const char *path = scratch_write(s, "y.npy", "old", 3);
  qo_npy_writer writer = {.output = scratch_open(s, "y.npy"), .sample_count = 2};
  assert_true(qo_npy_append(s->ws, &writer, qo_scalar(s->ws, QO_F32, 1), &s->error));
  assert_false(qo_npy_append(s->ws, &writer, qo_scalar(s->ws, QO_I32, 1), &s->error));
  assert_error_contains(s, "sample 1 is tensor<i32>, but sample 0 is tensor<f32>");
  assert_false(qo_npy_finish(&writer, &s->error));
  scratch_commit(s);
  assert_string_equal(scratch_read(s, path).text, "old");
}

int npy_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_SCRATCH(big_endian_in_every_version),
      WITH_SCRATCH(fortran_order_whole_and_by_sample),
      WITH_SCRATCH(booleans_scalars_and_empty_arrays),
      WITH_SCRATCH(errors_name_the_cause),
      WITH_SCRATCH(samples_are_stacked_and_bf16_is_widened),
      WITH_SCRATCH(incomplete_array_replaces_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
