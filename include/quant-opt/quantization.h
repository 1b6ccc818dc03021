// The descriptor of any uniform quantization. Knows nothing of MLIR: types.h reads one from a type,
// and makes a type of one.
#ifndef QO_QUANTIZATION_H
#define QO_QUANTIZATION_H

#include "quant-opt/dims.h"

QO_BEGIN_C

// real = (stored - zero_point) * scale
//
//                axis   block     grid     count    of a tensor<64x8>
//   per tensor   -1     []        []       1
//   per axis     1      []        []       8
//   per block    0      [32, 1]   [2, 8]   16
typedef struct {
  int64_t bits;
  bool is_signed;
  bool spells_sign; // MLIR's storage type is si8 or ui8, and not the usual i8.
  int64_t storage_min, storage_max;
  int64_t axis;  // Negative only per tensor. Per block, the first axis that is cut.
  qo_dims block; // Its size along each axis, or 0 where it spans the axis.
  qo_dims grid;  // How many blocks lie along each axis. Their parameters are row-major.
  int64_t count;
  const double *scales;
  const int64_t *zero_points;
} qo_quantization;

// Which elements share a scale: all, those at one index of `axis`, or those of one `block`.
typedef struct {
  int64_t axis;
  qo_dims block;
} qo_granularity;
#define QO_PER_TENSOR ((qo_granularity){.axis = -1})
// Per tensor for -1.
#define QO_PER_AXIS(index) ((qo_granularity){.axis = (index)})
#define QO_PER_BLOCK(sizes) ((qo_granularity){.block = (sizes)})

// Signed and per tensor, still without parameters. A narrow range leaves out the lowest level.
qo_quantization qo_signed_storage(int64_t bits, bool narrow_range);
// Sets `axis`, `block`, `grid` and `count` for a tensor of `shape`. False if an axis is missing or
// dynamic, or is no multiple of the block.
bool qo_set_granularity(qo_quantization *q, qo_granularity granularity, qo_dims shape);
// Whether each element of a tensor of `shape`, which may be dynamic, has exactly one scale.
bool qo_quantization_fits(qo_quantization q, qo_dims shape);
// Whether any of its zero points is not 0.
bool qo_has_zero_point(qo_quantization q);

QO_END_C
#endif
