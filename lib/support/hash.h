// Fingerprints: 128 bits of XXH3, which is the same on every machine. They tell contents apart that
// differ by accident, not by design.
#ifndef QO_LIB_SUPPORT_HASH_H
#define QO_LIB_SUPPORT_HASH_H

#include "quant-opt/support.h"

typedef struct qo_hash qo_hash;

// Lives in `arena`.
qo_hash *qo_hash_create(qo_arena *arena);
// Adds a piece with its length, so that it cannot run into the next.
void qo_hash_add(qo_hash *hash, const void *bytes, size_t size);
void qo_hash_add_text(qo_hash *hash, const char *text);
void qo_hash_add_number(qo_hash *hash, int64_t number);
// 32 hexadecimal digits.
char *qo_hash_digits(qo_arena *arena, const qo_hash *hash);

#endif
