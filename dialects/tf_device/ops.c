// The tf_device dialect: regions and calls that are placed on a device.
#include "dialects/common/blocks.h"
#include "dialects/common/hooks.h"
#include "dialects/tf_device/replicate.h"
#include "quant-opt/eval.h"

#include <inttypes.h>

// {attributes} %a, %b : A, B
static bool parse_return(qo_parser *p) {
  return qo_parse_attr_dict(p) && qo_parse_typed_operands(p);
}

static void print_return(qo_printer *p, MlirOperation op) {
  qo_print_attr_dict(p, op, NULL);
  qo_print_typed_operands(p, op);
}

// The op's results are what its regions return, one region after the other.
static bool verify_returned(MlirOperation op) {
  int64_t count = 0;
  for (int64_t region = 0; region < mlirOperationGetNumRegions(op); ++region)
    count += qo_operand_count(qo_last_op(qo_block(op, region)));
  return count == qo_result_count(op) ||
         qo_op_error(op, "has %" PRId64 " results, but its body returns %" PRId64 " values",
                     qo_result_count(op), count);
}

#define ANY_OPERANDS QO_OPERANDS({"args", NULL, QO_VARIADIC})
#define ANY_RESULTS QO_RESULTS({"results", NULL, QO_VARIADIC})

static const qo_op_def ops[] = {
    {
        .name = "tf_device.cluster",
        .results = ANY_RESULTS,
        .attrs = QO_INHERENT({"policy", &qo_string_kind, QO_OPTIONAL}),
        .regions = 1,
        .terminator = "tf_device.return",
        .verify = verify_returned,
        .evaluate = qo_evaluate_region,
    },
    {
        .name = "tf_device.launch",
        .results = ANY_RESULTS,
        .attrs = QO_INHERENT({"device", &qo_string_kind}),
        .regions = 1,
        .terminator = "tf_device.return",
        .verify = verify_returned,
        .evaluate = qo_evaluate_region,
    },
    {
        .name = "tf_device.parallel_execute",
        .traits = QO_VARIADIC_REGIONS,
        .results = ANY_RESULTS,
        .regions = 1,
        .terminator = "tf_device.return",
        .verify = verify_returned,
    },
    {
        .name = "tf_device.replicate",
        .operands = QO_OPERANDS({"replicated_inputs", NULL, QO_VARIADIC},
                                {"packed_inputs", NULL, QO_VARIADIC}),
        .results = ANY_RESULTS,
        .attrs = QO_INHERENT({"devices", &qo_dict_kind, QO_OPTIONAL}, {"n", &qo_i32_kind},
                             {"operandSegmentSizes"}),
        .regions = 1,
        .terminator = "tf_device.return",
        .verify = qo_replicate_verify,
        .parse = qo_replicate_parse,
        .print = qo_replicate_print,
    },
    {
        .name = "tf_device.return",
        .traits = QO_PURE | QO_TERMINATOR,
        .operands = ANY_OPERANDS,
        .parse = parse_return,
        .print = print_return,
    },
    {
        .name = "tf_device.cluster_func",
        .operands = ANY_OPERANDS,
        .results = ANY_RESULTS,
        .attrs = QO_INHERENT({"func", &qo_symbol_kind}),
        .callee = "func",
        .evaluate = qo_evaluate_call,
    },
    {
        .name = "tf_device.launch_func",
        .operands = ANY_OPERANDS,
        .results = ANY_RESULTS,
        .attrs = QO_INHERENT({"device", &qo_string_kind}, {"func", &qo_symbol_kind}),
    },
    {0},
};

// Inlining would lose the placement.
static bool may_inline(MlirOperation call QO_UNUSED, MlirOperation callee QO_UNUSED) {
  return false;
}

const qo_dialect_def qo_tf_device_dialect = {
    .name = "tf_device",
    .op_tables = QO_OP_TABLES(ops),
    .allows_unknown_ops = true,
    .may_inline = may_inline,
};
