// fuzz-readers --target=NAME ...
//
// Under QO_FUZZ this is libFuzzer, with its flags. Any other build replays the files that follow,
// each as it is and then damaged in ways that never change.
#include "test/fuzz/targets.h"

#include "lib/support/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#ifdef QO_FUZZ

#include <pthread.h>
#include <sanitizer/common_interface_defs.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);

static fuzz_target *chosen;
static bool keeps_size;

// The child that tries bytecode is meant to die of some. utils/fuzz.sh looks at where it did.
static void leave_libfuzzer(void) {
  __sanitizer_set_death_callback(NULL);
  __sanitizer_set_report_path("sandbox-report");
}

// libFuzzer ignores arguments that start with two dashes.
int LLVMFuzzerInitialize(QO_UNUSED int *argc, char ***argv) {
  chosen = fuzz_target_named((*argv)[1]);
  keeps_size = qo_str_index((*argv)[1], QO_NAMES("--target=vhlo", "--target=tflite")) >= 0;
  pthread_atfork(NULL, NULL, leave_libfuzzer);
  return 0;
}

// Bytecode and FlatBuffers state where each part is, so a mutant whose bytes have moved never
// reaches our code.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
  if (!keeps_size || !size) return LLVMFuzzerMutate(bytes, size, max_size);
  size_t at = seed / 8 % size, length = QO_MIN(size - at, 1 + seed % 8);
  LLVMFuzzerMutate(bytes + at, length, length);
  return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  chosen(bytes, size);
  return 0;
}

#else

enum { DAMAGED_COPIES = 16 };

static size_t random_below(uint64_t *state, size_t bound) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (*state >> 33) % bound;
}

// Returns the new size.
static size_t damage(uint64_t *state, uint8_t *bytes, size_t size) {
  size_t at = random_below(state, size), from = random_below(state, size);
  size_t length = 1 + random_below(state, QO_MIN(size - QO_MAX(at, from), 8));
  switch (random_below(state, 4)) {
  case 0: bytes[at] ^= (uint8_t)(1U << random_below(state, 8)); return size;
  case 1: memmove(bytes + at, bytes + from, length); return size;
  case 2: memmove(bytes + at, bytes + at + length, size - at - length); return size - length;
  default: return at;
  }
}

static void replay_damaged(fuzz_target *read, qo_file_contents seed) {
  uint64_t state = seed.size;
  uint8_t *copy = qo_alloc(1, seed.size);
  for (int64_t i = 0; seed.size && i < DAMAGED_COPIES; ++i)
    read(copy, damage(&state, memcpy(copy, seed.bytes, seed.size), seed.size));
  free(copy);
}

int main(int argc, char **argv) {
  fuzz_target *read = fuzz_target_named(argv[1]);
  int64_t accepted = 0;
  for (int i = 2; i < argc; ++i) {
    qo_file_contents seed;
    qo_error error;
    if (!qo_file_read(argv[i], &seed, &error)) {
      fprintf(stderr, "error: %s\n", error.message);
      return 1;
    }
    accepted += read((const uint8_t *)seed.bytes, seed.size);
    replay_damaged(read, seed);
    qo_file_release(&seed);
  }
  printf("%s: accepted %" PRId64 " of %d seeds\n", argv[1], accepted, argc - 2);
  return accepted == 0;
}

#endif
