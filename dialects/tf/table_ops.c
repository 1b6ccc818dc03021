// Hash tables, and the string ops that feed them. None of these can be executed.
#include "dialects/common/hooks.h"
#include "dialects/tf/rows.h"

// clang-format off
#define TABLE_ATTRS \
  {"container", &qo_string_kind, QO_OPTIONAL, "\"\""}, \
  {"shared_name", &qo_string_kind, QO_OPTIONAL, "\"\""}, \
  {"use_node_name_sharing", &qo_bool_kind, QO_OPTIONAL, "false"}, \
  {"value_dtype", &qo_type_attr_kind}
// clang-format on

#define VALUE_SHAPE {"value_shape", &qo_tf_shape_kind, QO_OPTIONAL}
static const qo_inherent_def table_attrs[] = {TABLE_ATTRS, {"key_dtype", &qo_type_attr_kind}, {0}};

static const qo_inherent_def text_file_attrs[] = {
    {"delimiter", &qo_string_kind, QO_OPTIONAL, "\"\\t\""},
    {"key_index", &qo_i64_kind},
    {"offset", &qo_i64_kind, QO_OPTIONAL, "0"},
    {"value_index", &qo_i64_kind},
    {"vocab_size", &qo_i64_kind, QO_OPTIONAL, "-1"},
    {0}};
static const qo_value_def entries[] = {
    {"table_handle", &qo_tf_resources}, {"keys", &qo_any_tensor}, {"values", &qo_any_tensor}, {0}};

#define TABLE(op_name)                                                                             \
  .name = (op_name), .traits = QO_ALLOCATES,                                                       \
  .results = QO_RESULTS({"table_handle", &qo_tf_resources}), .infer = qo_tf_infer_scalar
#define ELEMENTWISE(op_name, from, to)                                                             \
  .name = (op_name), .traits = QO_PURE, .operands = QO_OPERANDS({"input", &(from)}),               \
  .results = QO_RESULTS({"output", &(to)}), .infer = qo_infer_same_shape

const qo_op_def qo_tf_table_ops[] = {
    {.name = "tf.HashTable",
     .traits = QO_ALLOCATES,
     .results = QO_RESULTS({"table_handle", &qo_tf_strings}),
     .attrs = table_attrs},
    {TABLE("tf.HashTableV2"), .attrs = table_attrs},
    {TABLE("tf.MutableHashTableV2"), .attrs = table_attrs},
    {TABLE("tf.MutableHashTableOfTensorsV2"),
     .attrs = QO_INHERENT(TABLE_ATTRS, VALUE_SHAPE, {"key_dtype", &qo_type_attr_kind})},
    {TABLE("tf.MutableDenseHashTableV2"),
     .operands = QO_OPERANDS({"empty_key", &qo_any_tensor}, {"deleted_key", &qo_any_tensor}),
     .attrs = QO_INHERENT(TABLE_ATTRS, VALUE_SHAPE,
                          {"initial_num_buckets", &qo_i64_kind, QO_OPTIONAL, "131072"},
                          {"max_load_factor", &qo_float_kind, QO_OPTIONAL, "0.8 : f32"})},
    {.name = "tf.InitializeTableV2", .operands = entries},
    {.name = "tf.LookupTableImportV2", .operands = entries},
    {.name = "tf.LookupTableInsertV2", .operands = entries},
    {.name = "tf.InitializeTableFromTextFile",
     .operands = QO_OPERANDS({"table_handle", &qo_tf_strings}, {"filename", &qo_tf_strings}),
     .attrs = text_file_attrs},
    {.name = "tf.InitializeTableFromTextFileV2",
     .operands = QO_OPERANDS({"table_handle", &qo_tf_resources}, {"filename", &qo_tf_strings}),
     .attrs = text_file_attrs},
    {.name = "tf.LookupTableExportV2",
     .traits = QO_READS_MEMORY | QO_NAMED_RESULTS,
     .operands = QO_OPERANDS({"table_handle", &qo_tf_resources}),
     .results = QO_RESULTS({"keys", &qo_any_tensor}, {"values", &qo_any_tensor})},
    {.name = "tf.LookupTableFindV2",
     .traits = QO_READS_MEMORY,
     .operands = QO_OPERANDS({"table_handle", &qo_tf_resources}, {"keys", &qo_any_tensor},
                             {"default_value", &qo_any_tensor}),
     .results = QO_RESULTS({"values", &qo_any_tensor})},
    {.name = "tf.LookupTableRemoveV2",
     .operands = QO_OPERANDS({"table_handle", &qo_tf_resources}, {"keys", &qo_any_tensor})},
    {.name = "tf.LookupTableSizeV2",
     .traits = QO_READS_MEMORY,
     .operands = QO_OPERANDS({"table_handle", &qo_tf_resources}),
     .results = QO_RESULTS({"size", &qo_tf_integers}),
     .infer = qo_tf_infer_scalar},

    {ELEMENTWISE("tf.AsString", qo_any_tensor, qo_tf_strings),
     .attrs = QO_INHERENT({"fill", &qo_string_kind, QO_OPTIONAL, "\"\""},
                          {"precision", &qo_i64_kind, QO_OPTIONAL, "-1"},
                          {"scientific", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"shortest", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"width", &qo_i64_kind, QO_OPTIONAL, "-1"})},
    {ELEMENTWISE("tf.StaticRegexFullMatch", qo_tf_strings, qo_tf_bools),
     .attrs = QO_INHERENT({"pattern", &qo_string_kind})},
    {ELEMENTWISE("tf.StringStrip", qo_tf_strings, qo_tf_strings)},
    {ELEMENTWISE("tf.StringToHashBucketFast", qo_tf_strings, qo_tf_integers),
     .attrs = QO_INHERENT({"num_buckets", &qo_i64_kind})},
    {.name = "tf.ReduceJoin",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"inputs", &qo_tf_strings}, {"reduction_indices", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_tf_strings}),
     .attrs = QO_INHERENT({"keep_dims", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"separator", &qo_string_kind, QO_OPTIONAL, "\"\""})},
    {.name = "tf.StringFormat",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"inputs", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_tf_strings}),
     .attrs = QO_INHERENT({"placeholder", &qo_string_kind, QO_DEFAULTED, "\"%s\""},
                          {"strtemplate", &qo_string_kind, QO_DEFAULTED, "\"%s\""},
                          {"summarize", &qo_i64_kind, QO_OPTIONAL, "3"})},
    {.name = "tf.StringJoin",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"inputs", &qo_tf_strings, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_tf_strings}),
     .attrs = QO_INHERENT({"separator", &qo_string_kind, QO_OPTIONAL, "\"\""})},
    {0},
};
