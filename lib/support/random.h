// Seeded random numbers (SplitMix64), which are the same on every machine.
#ifndef QO_LIB_SUPPORT_RANDOM_H
#define QO_LIB_SUPPORT_RANDOM_H

#include <stdint.h>

// `state` starts as the seed.
static inline uint64_t qo_random_bits(uint64_t *state) {
  uint64_t x = *state += UINT64_C(0x9e3779b97f4a7c15);
  x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
  return x ^ x >> 31;
}

// In [0, count). `count` is positive.
static inline int64_t qo_random_below(uint64_t *state, int64_t count) {
  return (int64_t)(qo_random_bits(state) % (uint64_t)count);
}

// The seed of the `index`th of many independent streams.
static inline uint64_t qo_random_stream(uint64_t seed, int64_t index) {
  seed = qo_random_bits(&seed) + (uint64_t)index;
  return qo_random_bits(&seed);
}

#endif
