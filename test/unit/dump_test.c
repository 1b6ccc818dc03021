// Dumps that another writer compressed are read in test/lit/tools/quant-diff/.
#include "scratch.h"

#include "lib/formats/dump.h"

#include <sys/resource.h>

static qo_tensor *counting(scratch *s, int64_t count) {
  qo_tensor *tensor = qo_tensor_new(s->ws, QO_I32, QO_DIMS(1, count));
  for (int32_t i = 0; i < count; ++i) ((int32_t *)qo_tensor_data(tensor))[i] = i;
  return tensor;
}

static const char *write_dump(scratch *s, qo_tensor *const *tensors, int64_t count) {
  qo_dump_writer *writer = qo_dump_create(&s->arena, scratch_open(s, "x.pb"), &s->error);
  for (int64_t i = 0; i < count; ++i)
    assert_true(qo_dump_append(s->ws, writer, tensors[i], &s->error));
  assert_true(qo_dump_finish(writer, &s->error));
  scratch_commit(s);
  return scratch_path(s, "x.pb");
}

// -1 on failure.
static int64_t count_records(scratch *s, const char *path, int64_t max_bytes) {
  qo_dump_reader *reader = qo_dump_open(path, max_bytes, &s->error);
  int64_t count = 0;
  qo_tensor *tensor;
  bool ok;
  while ((ok = qo_dump_read(s->ws, reader, &tensor, &s->error)) && tensor) ++count;
  qo_dump_close(reader);
  return ok ? count : -1;
}

SCRATCH_TEST(tensors_come_back) {
  qo_tensor *tensors[] = {counting(s, 100000), qo_scalar(s->ws, QO_BF16, 2.5), counting(s, 0)},
            *read;
  qo_dump_reader *reader = qo_dump_open(write_dump(s, tensors, 3), INT64_MAX, &s->error);
  for (int i = 0; i < 3; ++i) {
    assert_true(qo_dump_read(s->ws, reader, &read, &s->error));
    assert_string_equal(qo_tensor_format_type(read).text, qo_tensor_format_type(tensors[i]).text);
    assert_memory_equal(qo_tensor_data(read), qo_tensor_data(tensors[i]),
                        (size_t)qo_tensor_bytes(read));
  }
  assert_true(qo_dump_read(s->ws, reader, &read, &s->error));
  assert_null(read);
  qo_dump_close(reader);
  assert_int_equal(count_records(s, write_dump(s, NULL, 0), INT64_MAX), 0);
}

SCRATCH_TEST(every_cut_and_every_changed_byte_is_noticed) {
  qo_string bytes =
      scratch_read(s, write_dump(s, (qo_tensor *[]){counting(s, 2), counting(s, 3)}, 2));
  for (size_t i = 0; i < bytes.length; ++i) {
    assert_int_equal(count_records(s, scratch_write(s, "cut.pb", bytes.text, i), INT64_MAX), -1);
    assert_error_contains(s, i ? "cut.pb': it is truncated" : "cut.pb': it is empty");
    bytes.text[i] ^= 6;
    assert_int_equal(
        count_records(s, scratch_write(s, "bad.pb", bytes.text, bytes.length), INT64_MAX), -1);
    bytes.text[i] ^= 6;
  }
}

SCRATCH_TEST(inflated_size_is_limited) {
  const char *path = write_dump(s, (qo_tensor *[]){counting(s, 100), counting(s, 100)}, 2);
  assert_int_equal(count_records(s, path, 1000), 2);
  assert_int_equal(count_records(s, path, 800), -1);
  assert_error_contains(s, "more than 800 bytes; raise --max-dump-bytes");
}

SCRATCH_TEST(writers_can_outnumber_open_files) {
  enum { WRITERS = 300 };
  struct rlimit usual;
  assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
  assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){256, usual.rlim_max}), 0);
  qo_dump_writer *writers[WRITERS];
  for (int i = 0; i < WRITERS; ++i) {
    qo_output *output = scratch_open(s, qo_arena_printf(&s->arena, "%d.pb", i));
    writers[i] = qo_dump_create(&s->arena, output, &s->error);
    assert_non_null(writers[i]);
  }
  for (int i = 0; i < 2 * WRITERS; ++i)
    assert_true(qo_dump_append(s->ws, writers[i % WRITERS], counting(s, 4), &s->error));
  for (int i = 0; i < WRITERS; ++i) assert_true(qo_dump_finish(writers[i], &s->error));
  scratch_commit(s);
  assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
  assert_int_equal(count_records(s, scratch_path(s, "299.pb"), INT64_MAX), 2);
}

SCRATCH_TEST(full_disk_is_reported) {
  qo_output *output = qo_output_open(s->files, "/dev/full", "a dump", &s->error);
  qo_dump_writer *writer = qo_dump_create(&s->arena, output, &s->error);
  assert_false(qo_dump_append(s->ws, writer, counting(s, 100000), &s->error));
  assert_error_contains(s, "No space left");
}

SCRATCH_TEST(names_and_order_come_back) {
  const char *func_name, *node_name;
  assert_true(qo_quant_unit_read(&s->arena, s->folder, &func_name, &node_name, &s->error));
  assert_string_equal(node_name, "");
  assert_true(qo_quant_unit_write(s->files, s->folder, "f", "n", &s->error));
  scratch_commit(s);
  assert_string_equal(scratch_read(s, scratch_path(s, "quant_unit.pb")).text, "\x12\1n\x1A\1f");

  qo_layer_order order = {.at = (const char *[]){"b", "a c"}, .count = 2};
  assert_true(qo_layer_order_write(s->files, s->folder, &order, &s->error));
  scratch_commit(s);
  assert_true(qo_layer_order_read(&s->arena, s->folder, &order, &s->error));
  assert_int_equal(order.count, 2);
  assert_string_equal(order.at[1], "a c");
}

int dump_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_SCRATCH(tensors_come_back),
      WITH_SCRATCH(every_cut_and_every_changed_byte_is_noticed),
      WITH_SCRATCH(inflated_size_is_limited),
      WITH_SCRATCH(writers_can_outnumber_open_files),
      WITH_SCRATCH(full_disk_is_reported),
      WITH_SCRATCH(names_and_order_come_back),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
