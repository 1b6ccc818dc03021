// Ops that exchange data with the host or another device. They are verified, but cannot be
// executed.
#include "dialects/stablehlo/checks.h"

//===--- Constraints --------------------------------------------------------------------------===//

enum { DEVICE_TO_DEVICE = 1, DEVICE_TO_HOST, HOST_TO_DEVICE };

static bool check_channel(MlirOperation op, int host_type, qo_error *error) {
  bool is_host_transfer = qo_attr_bool(op, "is_host_transfer");
  int expected = is_host_transfer ? host_type : DEVICE_TO_DEVICE;
  if (qo_hlo_as_channel(qo_attr(op, "channel_handle")).type != expected)
    return qo_hlo_violates(error, 1, "with is_host_transfer = %s, the channel's type must be %d",
                           is_host_transfer ? "true" : "false", expected);
  return !qo_list_size(qo_attr(op, "source_target_pairs")) ||
         qo_hlo_check_source_target_pairs(op, error);
}

static bool check_received(MlirOperation op, int rule, qo_error *error) {
  int64_t last = qo_result_count(op) - 1;
  if (last < 0) return qo_hlo_violates(error, rule, "needs at least one result, a token");
  for (int64_t i = 0; i < last; ++i)
    if (!qo_hlo_static_tensor.holds(qo_result_type(op, i)))
      return qo_hlo_violates(error, rule + 1, "result %" PRId64 " must be a tensor of static shape",
                             i);
  return qo_hlo_is_token(qo_result_type(op, last)) ||
         qo_hlo_violates(error, rule + 2, "the last result must be a token");
}

static bool check_send(MlirOperation op, qo_error *error) {
  return check_channel(op, DEVICE_TO_HOST, error);
}

static bool check_recv(MlirOperation op, qo_error *error) {
  return check_channel(op, HOST_TO_DEVICE, error) && check_received(op, 2, error);
}

static bool check_infeed(MlirOperation op, qo_error *error) {
  if (!check_received(op, 1, error)) return false;
  if (!qo_has_attr(op, "layout")) return true;
  MlirAttribute layouts = qo_attr(op, "layout");
  bool fits = qo_list_size(layouts) == qo_result_count(op) - 1;
  for (int64_t i = 0; fits && i < qo_list_size(layouts); ++i)
    fits = qo_int_list_kind.holds(qo_attr_at(layouts, i));
  return fits ||
         qo_fail(error, "layout must hold a list of integers for each result but the token");
}

//===--- Rows ---------------------------------------------------------------------------------===//

#define SENDS                                                                                      \
  .operands = QO_OPERANDS({"inputs", &qo_hlo_any_tensor, QO_VARIADIC}, {"token", &qo_hlo_token}),  \
  QO_HLO_RESULT(qo_hlo_token)
#define RECEIVES                                                                                   \
  .operands = QO_OPERANDS({"token", &qo_hlo_token}), QO_HLO_RESULTS(qo_hlo_tensor_or_token)

static const qo_inherent_def channel_attrs[] = {
    {"channel_handle", &qo_hlo_channel_kind},
    {"is_host_transfer", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"source_target_pairs", &qo_hlo_table_kind, QO_OPTIONAL},
    {0}};

const qo_op_def qo_hlo_transfer_ops[] = {
    {"stablehlo.infeed", RECEIVES,
     QO_INHERENT({"infeed_config", &qo_string_kind, QO_DEFAULTED, "\"\""},
                 {"layout", &qo_array_kind, QO_OPTIONAL}),
     QO_HLO_DETAILS(.check = check_infeed)},
    {"stablehlo.outfeed", SENDS,
     QO_INHERENT({"outfeed_config", &qo_string_kind, QO_DEFAULTED, "\"\""})},
    {"stablehlo.recv", RECEIVES, channel_attrs, QO_HLO_DETAILS(.check = check_recv)},
    {"stablehlo.send", SENDS, channel_attrs, QO_HLO_DETAILS(.check = check_send)},
    {0},
};
