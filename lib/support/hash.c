#include "lib/support/hash.h"

#include <inttypes.h>
#include <stdalign.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct qo_hash {
  XXH3_state_t state;
};

qo_hash *qo_hash_create(qo_arena *arena) {
  // The state needs more alignment than an arena gives.
  char *room = qo_arena_alloc(arena, 1, sizeof(qo_hash) + alignof(qo_hash));
  qo_hash *hash = (void *)(room + -(uintptr_t)room % alignof(qo_hash));
  XXH3_128bits_reset(&hash->state);
  return hash;
}

void qo_hash_add_number(qo_hash *hash, int64_t number) {
  XXH3_128bits_update(&hash->state, &number, sizeof number);
}

void qo_hash_add(qo_hash *hash, const void *bytes, size_t size) {
  qo_hash_add_number(hash, (int64_t)size);
  if (size) XXH3_128bits_update(&hash->state, bytes, size);
}

void qo_hash_add_text(qo_hash *hash, const char *text) { qo_hash_add(hash, text, strlen(text)); }

char *qo_hash_digits(qo_arena *arena, const qo_hash *hash) {
  XXH128_hash_t value = XXH3_128bits_digest(&hash->state);
  return qo_arena_printf(arena, "%016" PRIx64 "%016" PRIx64, value.high64, value.low64);
}
