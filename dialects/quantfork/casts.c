#include "dialects/quantfork/casts.h"

const qo_option_def qo_cast_flags[] = {
    {"cast-dialect", QO_OPTION_CHOICE, "quantfork",
     "The dialect of the casts that passes write, instead of the one that the input uses",
     .choices = QO_NAMES("quantfork", "quantization")},
    {0},
};

// Takes constant time, and is the same for a whole pipeline.
static const char *cast_dialect(MlirContext context) {
  if (qo_option_is_set(qo_flags(context), "cast-dialect"))
    return qo_option_string(qo_flags(context), "cast-dialect");
  // Only reading one of its ops loads that dialect, and it stays when a pass removes the last.
  bool is_loaded = mlirContextIsRegisteredOperation(context, qo_ref("quantization.qcast"));
  return is_loaded ? "quantization" : "quantfork";
}

MlirValue qo_build_cast_op(qo_builder *b, const char *mnemonic, MlirType type, MlirValue x,
                           qo_attrs attrs) {
  const char *name = qo_arena_printf(b->arena, "%s.%s", cast_dialect(b->context), mnemonic);
  return qo_build(b, name, type, QO_VALUES(x), attrs);
}

MlirValue qo_build_qcast(qo_builder *b, MlirValue x, MlirType quantized) {
  MlirType type = qo_with_element_type(qo_type(x), qo_element_type(quantized));
  return qo_build_cast_op(b, "qcast", type, x, QO_NO_ATTRS);
}

MlirValue qo_build_dcast(qo_builder *b, MlirValue x) {
  return qo_build_cast_op(b, "dcast", qo_expressed_type(qo_type(x)), x, QO_NO_ATTRS);
}

MlirValue qo_build_scast(qo_builder *b, MlirValue x, MlirType type) {
  return qo_build_cast_op(b, "scast", type, x, QO_NO_ATTRS);
}

MlirValue qo_build_stats(qo_builder *b, MlirValue x, double min, double max) {
  MlirType pair = qo_tensor_type(QO_DIMS(2), qo_f32_type(b->context));
  MlirAttribute range = qo_dense_floats_attr(pair, (double[]){min, max});
  return qo_build_cast_op(b, "stats", qo_type(x), x, QO_ATTRS({"layerStats", range}));
}
