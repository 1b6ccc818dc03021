#include "scratch.h"

#include "lib/support/processors.h"

#include <string.h>
#include <sys/stat.h>

static void put(scratch *s, const char *name, const char *text) {
  scratch_write(s, name, text, strlen(text));
}

// Mounts the cgroup `root` on the folder "fs", which has a child "a" and a grandchild "a/b".
static void mount(scratch *s, const char *root, const char *type) {
  for (const char *const *name = QO_NAMES("fs", "fs/a", "fs/a/b"); *name; ++name)
    mkdir(scratch_path(s, *name), 0700);
  put(s, "mountinfo",
      qo_arena_printf(&s->arena,
                      "1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 0:9 %s %s rw shared:4 - %s\n", root,
                      scratch_path(s, "fs"), type));
}

SCRATCH_TEST(version_2_takes_the_least_of_all_parents) {
  assert_int_equal(qo_cpu_quota(s->folder), INT64_MAX);
  mount(s, "/", "cgroup2 cgroup2 rw");
  put(s, "cgroup", "0::/a/b\n");
  put(s, "fs/a/b/cpu.max", "max 100000\n");
  assert_int_equal(qo_cpu_quota(s->folder), INT64_MAX);
  put(s, "fs/cpu.max", "800000 100000\n");
  assert_int_equal(qo_cpu_quota(s->folder), 8);
  put(s, "fs/a/cpu.max", "250000 100000\n");
  assert_int_equal(qo_cpu_quota(s->folder), 3);
  put(s, "fs/a/b/cpu.max", "1000 100000\n");
  assert_int_equal(qo_cpu_quota(s->folder), 1);
}

SCRATCH_TEST(version_1_in_a_container) {
  mount(s, "/docker/x", "cgroup cgroup rw,cpu,cpuacct");
  put(s, "cgroup", "5:cpuset:/docker/x/a/b\n4:cpu,cpuacct:/docker/x/a\n0::/\n");
  put(s, "fs/a/b/cpu.cfs_quota_us", "50000\n");
  put(s, "fs/a/b/cpu.cfs_period_us", "50000\n");
  put(s, "fs/a/cpu.cfs_quota_us", "-1\n");
  put(s, "fs/cpu.cfs_quota_us", "200000\n");
  put(s, "fs/cpu.cfs_period_us", "50000\n");
  assert_int_equal(qo_cpu_quota(s->folder), 4);
}

int processors_tests(void) {
  const struct CMUnitTest tests[] = {WITH_SCRATCH(version_2_takes_the_least_of_all_parents),
                                     WITH_SCRATCH(version_1_in_a_container)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
