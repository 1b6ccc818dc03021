// The bits of floats, and conversions between f32 and the two 16-bit formats. They have no
// branches that a compiler cannot turn into selects, so loops over them vectorize.
#ifndef QO_LIB_TENSOR_HALF_H
#define QO_LIB_TENSOR_HALF_H

#include <stdint.h>
#include <string.h>

static inline uint32_t qo_f32_bits(float x) {
  uint32_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

static inline float qo_f32_from_bits(uint32_t bits) {
  float x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

static inline uint64_t qo_f64_bits(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

static inline double qo_f64_from_bits(uint64_t bits) {
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

static inline float qo_bf16_to_f32(uint16_t x) { return qo_f32_from_bits((uint32_t)x << 16); }

static inline uint16_t qo_f32_to_bf16(float x) {
  uint32_t bits = qo_f32_bits(x);
  return (uint16_t)((x != x ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

static inline float qo_f16_to_f32(uint16_t x) {
  uint32_t magnitude = (uint32_t)(x & 0x7fff) << 13, sign = (uint32_t)(x & 0x8000) << 16;
  // The product moves the exponent's bias, and normalizes subnormals on the way.
  uint32_t finite = qo_f32_bits(qo_f32_from_bits(magnitude) * 0x1p112F);
  return qo_f32_from_bits(sign | ((x & 0x7c00) == 0x7c00 ? magnitude | 0x7f800000 : finite));
}

static inline uint16_t qo_f32_to_f16(float x) {
  uint32_t magnitude = qo_f32_bits(x) & 0x7fffffff, sign = qo_f32_bits(x) >> 16 & 0x8000;
  uint32_t normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  // Next to 0.5, the spacing of f32 is that of f16's subnormals, so the sum does the rounding.
  uint32_t subnormal = qo_f32_bits(qo_f32_from_bits(magnitude) + 0.5F) - qo_f32_bits(0.5F);
  uint32_t finite = magnitude < qo_f32_bits(0x1p-14F) ? subnormal : normal;
  uint32_t other = x != x ? 0x7e00 : 0x7c00;
  return (uint16_t)(sign | (magnitude < qo_f32_bits(0x1p16F) ? finite : other));
}

#endif
