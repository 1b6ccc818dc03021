// Stores constants of 4 bits two to a byte, since MLIR gives each element a whole one.
#include "quant-opt/emit.h"
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

// Below this, the ops that unpack a constant take more room than packing saves.
#define LEAST_ELEMENTS 512

// The first half of the elements in the low bits, and the second in the high.
static qo_tensor *packed(qo_workspace *ws, qo_tensor *elements) {
  int64_t half = (elements->count + 1) / 2;
  qo_tensor *bytes = qo_convert(ws, qo_reshape(ws, elements, QO_DIMS(elements->count)), QO_I8);
  bytes = qo_pad(ws, bytes, qo_scalar(ws, QO_I8, 0), QO_DIMS(0),
                 QO_DIMS(2 * half - elements->count), QO_NO_DIMS);
  qo_tensor *low =
      qo_binary(ws, QO_AND, qo_slice_axis(ws, bytes, 0, 0, half), qo_scalar(ws, QO_I8, 0x0F));
  qo_tensor *high = qo_binary(ws, QO_SHIFT_LEFT, qo_slice_axis(ws, bytes, 0, half, 2 * half),
                              qo_scalar(ws, QO_I8, 4));
  return qo_binary(ws, QO_OR, low, high);
}

// constant : i4 -> convert(reshape(concatenate(bytes << 4 >> 4, bytes >> 4)))
static bool pack_4_bit_constant(qo_builder *b, MlirOperation constant) {
  MlirType type = qo_result_type(constant, 0), stored = qo_storage_type(type);
  if (!qo_is_integer_of_width(stored, 4) || qo_element_count(type) < LEAST_ELEMENTS) return false;
  MlirAttribute value = qo_attr(constant, "value");
  if (!mlirAttributeIsADenseElements(value) || mlirDenseElementsAttrIsSplat(value)) return false;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *elements = qo_attr_tensor(ws, value);
  qo_tensor *bytes = elements ? qo_compute(ws, packed(ws, elements)) : NULL;
  if (!bytes) return qo_decline(b, "its elements cannot be read");

  // The barrier keeps a compiler from unpacking them again.
  MlirValue x = qo_build_unary(b, "stablehlo.optimization_barrier", qo_emit_tensor(b, bytes));
  MlirValue low = QO_FORMULA(b, "shift_right_arithmetic(shift_left(x, 4), 4)", {"x", x});
  MlirValue high = QO_FORMULA(b, "shift_right_arithmetic(x, 4)", {"x", x});
  x = qo_emit_slice_axis(b, qo_emit_concat(b, QO_VALUES(low, high), 0), 0, 0, elements->count);
  x = qo_emit_convert(b, qo_emit_reshape(b, x, qo_shape(type)), stored);
  return qo_replace(
      b, constant,
      qo_is_quantized(type) ? qo_emit(b, "bitcast_convert", type, QO_VALUES(x), QO_NO_ATTRS) : x);
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(pack_4_bit_constant, "stablehlo.constant")), NULL};

static bool run(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, patterns, QO_ONE_WALK);
}

const qo_pass_def qo_pack_weights_pass = {
    .name = "stablehlo-pack-weights",
    .summary = "Store constants of 4 bits two to a byte",
    .description =
        "MLIR's text and bytecode give each element a whole byte. A constant of at least 512 "
        "elements becomes one of half as many bytes, and the ops that unpack it. `quant-run` "
        "does that once.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns = patterns,
    .run = run,
};
