// Ops that have a counterpart in StableHLO: XLA's own, transfers and random numbers.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/tf/dimension_numbers.h"
#include "lib/tensor/shapes.h"

static MlirValue pad(qo_builder *b, MlirOperation op) {
  return qo_emit_dilate(b, qo_operand(op, 0), qo_operand(op, 1), qo_operand_ints(op, 2),
                        qo_operand_ints(op, 3), qo_operand_ints(op, 4));
}

// The first `count` operands, and then the elements of the next one, each as a scalar.
static MlirValue at_indices(qo_builder *b, MlirOperation op, int64_t count, qo_attrs attrs) {
  MlirValue indices = qo_operand(op, count);
  int64_t rank = qo_rank(qo_operand_type(op, 0));
  if (!qo_dims_equal(qo_value_shape(indices), QO_DIMS(rank)))
    return qo_leave(b, op, "it does not have one index for each axis");
  MlirValue *operands = QO_NEW(b->arena, MlirValue, count + rank);
  for (int64_t i = 0; i < count; ++i) operands[i] = qo_operand(op, i);
  for (int64_t i = 0; i < rank; ++i)
    operands[count + i] = qo_emit_reshape(b, qo_emit_slice_axis(b, indices, 0, i, 1), QO_NO_DIMS);
  return qo_emit(b, qo_rule_target(b, op), QO_INFER, (qo_values){operands, count + rank}, attrs);
}

static MlirValue dynamic_slice(qo_builder *b, MlirOperation op) {
  return at_indices(b, op, 1,
                    QO_ATTRS({"slice_sizes", qo_dims_attr(b->context, qo_operand_ints(op, 2))}));
}

static MlirValue update_slice(qo_builder *b, MlirOperation op) {
  return at_indices(b, op, 2, QO_NO_ATTRS);
}

//===--- With a function for a region ---------------------------------------------------------===//

static MlirValue with_function(qo_builder *b, MlirOperation op, const char *attribute,
                               qo_values operands, qo_attrs attrs) {
  MlirOperation function = qo_lookup(b, op, qo_as_symbol(qo_attr(op, attribute)));
  MlirType scalar = qo_hlo_scalar_like(qo_operand_type(op, 0));
  if (!qo_is(function, "func.func") ||
      !QO_SAME(qo_func_type(function),
               qo_function_type(b->context, QO_TYPES(scalar, scalar), QO_TYPES(scalar))))
    return qo_leave(b, op, "its %s is no function from two scalars to one", attribute);
  MlirValue result = qo_emit(b, qo_rule_target(b, op), qo_result_type(op, 0), operands, attrs);
  qo_values arguments =
      qo_arguments(b->arena, qo_add_block(b, qo_def(result), 0, QO_TYPES(scalar, scalar)));
  qo_emit_return(b, qo_def(result), qo_results(b->arena, qo_func_call(b, function, arguments)));
  return result;
}

static MlirValue reduce(qo_builder *b, MlirOperation op) {
  return with_function(
      b, op, "reducer", qo_operands(b->arena, op),
      QO_ATTRS({"dimensions", qo_dims_attr(b->context, qo_attr_dims(op, "dimensions_to_reduce"))}));
}

static MlirValue reduce_window(qo_builder *b, MlirOperation op) {
  qo_window window = {0};
  qo_window_set_padding(&window, qo_operand_ints(op, 6));
  return with_function(
      b, op, "computation", QO_VALUES(qo_operand(op, 0), qo_operand(op, 1)),
      QO_ATTRS({"window_dimensions", qo_dims_attr(b->context, qo_operand_ints(op, 2))},
               {"window_strides", qo_dims_attr(b->context, qo_operand_ints(op, 3))},
               {"base_dilations", qo_dims_attr(b->context, qo_operand_ints(op, 4))},
               {"window_dilations", qo_dims_attr(b->context, qo_operand_ints(op, 5))},
               {"padding", qo_hlo_padding_attr(b->context, window.low, window.high)}));
}

static MlirValue scatter(qo_builder *b, MlirOperation op) {
  qo_indexing indexing;
  qo_error error;
  if (!qo_tf_xla_scatter_indexing(op, &indexing, &error))
    return qo_leave(b, op, "%s", error.message);
  return with_function(
      b, op, "update_computation", qo_operands(b->arena, op),
      QO_ATTRS({"scatter_dimension_numbers", qo_hlo_scatter_attr(b->context, &indexing)},
               {"indices_are_sorted", qo_attr(op, "indices_are_sorted")}));
}

//===--- Side effects -------------------------------------------------------------------------===//

static MlirValue new_token(qo_builder *b) {
  return qo_emit(b, "create_token", qo_hlo_token_type(b->context), QO_NO_VALUES, QO_NO_ATTRS);
}

static bool infeed(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!qo_has_static_shape(qo_result_type(op, i)))
      return qo_cannot_lower(b, op, "a shape is dynamic");
  MlirValue token = new_token(b);
  qo_types types =
      qo_types_of(b->arena, qo_values_concat(b->arena, qo_results(b->arena, op), QO_VALUES(token)));
  MlirOperation received = qo_create(b, "stablehlo.infeed", types, QO_VALUES(token),
                                     QO_ATTRS({"infeed_config", qo_string_attr(b->context, "")},
                                              {"layout", qo_attr(op, "layouts")}));
  for (int64_t i = 0; i < qo_result_count(op); ++i) out_results[i] = qo_result(received, i);
  return true;
}

static bool outfeed(qo_builder *b, MlirOperation op, MlirValue *out_results QO_UNUSED) {
  MlirValue token = new_token(b);
  qo_emit(b, "outfeed", qo_type(token),
          qo_values_concat(b->arena, qo_operands(b->arena, op), QO_VALUES(token)),
          QO_ATTRS({"outfeed_config", qo_string_attr(b->context, "")}));
  return true;
}

// From 0 to 1, or around 0 with a deviation of 1.
static MlirValue random_numbers(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  if (!qo_dims_equal(qo_shape(qo_operand_type(op, 0)), QO_DIMS(qo_rank(type))))
    return qo_leave(b, op, "its list of sizes has a dynamic length");
  MlirValue zero = qo_emit_scalar(b, type, 0), one = qo_emit_scalar(b, type, 1);
  return qo_emit(
      b, "rng", type,
      QO_VALUES(zero, one, qo_emit_convert(b, qo_operand(op, 0), qo_int_type(b->context, 64))),
      QO_ATTRS({"rng_distribution",
                qo_hlo_enum_attr(b->context, QO_HLO_RNG_DISTRIBUTION, qo_rule_target(b, op))}));
}

const qo_rule qo_xla_rules[] = {
    {"tf.XlaPad", pad, .constants = QO_AT(2) | QO_AT(3) | QO_AT(4)},
    {"tf.XlaDynamicSlice", dynamic_slice, .target = "dynamic_slice", .constants = QO_AT(2)},
    {"tf.XlaDynamicUpdateSlice", update_slice, .target = "dynamic_update_slice"},
    {"tf.XlaReduce", reduce, .target = "reduce"},
    {"tf.XlaReduceWindow", reduce_window, .target = "reduce_window",
     .constants = QO_AT(2) | QO_AT(3) | QO_AT(4) | QO_AT(5) | QO_AT(6)},
    {"tf.XlaScatter", scatter, .target = "scatter"},
    {"tf.InfeedDequeueTuple", .lower_all = infeed},
    {"tf.OutfeedEnqueueTuple", .lower_all = outfeed},
    {"tf.RandomUniform", random_numbers, .target = "UNIFORM"},
    {"tf.RandomStandardNormal", random_numbers, .target = "NORMAL"},
    {0},
};
