// MHLO, XLA's own spelling of StableHLO. Its rows are derived from StableHLO's when it is loaded,
// and keep their names: to every hook, an mhlo.add is a "stablehlo.add".
#include "dialects/chlo/ops.h"
#include "dialects/mhlo/attrs.h"
#include "dialects/mhlo/respell.h"
#include "dialects/stablehlo/checks.h"

#include <pthread.h>
#include <string.h>

// MHLO has no custom syntax for these.
static const char *const generic_ops[] = {"broadcast",
                                          "broadcast_in_dim",
                                          "cholesky",
                                          "concatenate",
                                          "dot",
                                          "dot_general",
                                          "dynamic_broadcast_in_dim",
                                          "dynamic_iota",
                                          "dynamic_slice",
                                          "einsum",
                                          "fft",
                                          "get_dimension_size",
                                          "iota",
                                          "pad",
                                          "reverse",
                                          "rng",
                                          "rng_bit_generator",
                                          "set_dimension_size",
                                          "slice",
                                          "transpose",
                                          "unary_einsum",
                                          NULL};

// Lasts as long as the process.
static struct {
  pthread_once_t once;
  qo_arena arena;
  qo_dialect_def def;
  const qo_op_def *tables[2];
} derived = {.once = PTHREAD_ONCE_INIT};

static const qo_op_def *find_row(const qo_dialect_def *dialect, const char *name) {
  for (const qo_op_def *const *table = dialect->op_tables; *table; ++table)
    for (const qo_op_def *row = *table; row->name; ++row)
      if (qo_str_eq(row->name, name)) return row;
  return NULL;
}

//===--- The ops that StableHLO has too -------------------------------------------------------===//

static bool parse_shared(qo_parser *p) {
  const qo_op_def *row = qo_parser_row(p);
  if (!find_row(&qo_stablehlo_dialect, row->name)->parse(p)) return false;
  for (const qo_inherent_def *listed = row->attrs; listed && listed->name; ++listed) {
    MlirAttribute attr = qo_parser_attr(p, listed->name);
    if (!QO_IS_NULL(attr))
      qo_parser_set_attr(p, listed->name, qo_respell_op_attr(row, listed->name, attr, QO_AS_MHLO));
  }
  return true;
}

static const qo_inherent_def *derive_attrs(const qo_inherent_def *attrs) {
  QO_LIST(qo_inherent_def) twins = {0};
  for (; attrs && attrs->name; ++attrs) {
    QO_PUSH(&derived.arena, &twins, *attrs);
    twins.at[twins.count - 1].kind = qo_mhlo_kind(attrs->kind);
  }
  QO_PUSH(&derived.arena, &twins, (qo_inherent_def){0});
  return twins.at;
}

static qo_op_def derive_row(const qo_op_def *row) {
  qo_op_def twin = *row;
  twin.attrs = derive_attrs(row->attrs);
  twin.result_name = NULL;
  twin.canonicalize = NULL; // Those patterns make StableHLO's ops.
  if (row->parse) twin.parse = parse_shared;
  if (qo_str_index(strchr(row->name, '.') + 1, generic_ops) >= 0) {
    twin.parse = NULL;
    twin.print = NULL;
  }
  return twin;
}

//===--- Its own ------------------------------------------------------------------------------===//

static const qo_op_def copy_row = {
    "mhlo.copy",
    QO_PURE,
    QO_OPERANDS({"operand", &qo_hlo_value}),
    QO_HLO_RESULT(qo_hlo_value),
    QO_INHERENT({"cross_program_prefetch_index", &qo_i32_kind, QO_OPTIONAL}),
    .evaluate = qo_evaluate_identity,
    QO_HLO_SYNTAX(QO_HLO_ONE_TYPE)};

// The rest of that row is CHLO's.
static const qo_hlo_details erf_details = {QO_HLO_ONE_TYPE, .kernel = QO_ERF};

//===--- The dialect --------------------------------------------------------------------------===//

static MlirOperation materialize_constant(MlirAttribute value, MlirType type, MlirLocation loc) {
  return qo_hlo_make_constant("mhlo.constant", value, type, loc);
}

static void derive_once(void) {
  static const char *const dependencies[] = {"stablehlo", NULL};
  QO_LIST(qo_op_def) rows = {0};
  for (const qo_op_def *const *table = qo_stablehlo_dialect.op_tables; *table; ++table)
    for (const qo_op_def *row = *table; row->name; ++row)
      // MHLO's ops of these names are different ones.
      if (!qo_str_starts_with(row->name, "stablehlo.async_"))
        QO_PUSH(&derived.arena, &rows, derive_row(row));
  qo_op_def erf = *find_row(&qo_chlo_dialect, "chlo.erf");
  erf.details = &erf_details;
  QO_PUSH(&derived.arena, &rows, erf);
  QO_PUSH(&derived.arena, &rows, copy_row);
  QO_PUSH(&derived.arena, &rows, (qo_op_def){0});

  derived.tables[0] = rows.at;
  derived.def = (qo_dialect_def){.name = "mhlo",
                                 .op_tables = derived.tables,
                                 .dependencies = dependencies,
                                 .allows_unknown_ops = true,
                                 .verify = qo_hlo_verify,
                                 .materialize_constant = materialize_constant};
  qo_mhlo_derive_attrs(&derived.arena, &derived.def);
}

static const qo_dialect_def *derive(void) {
  pthread_once(&derived.once, derive_once);
  return &derived.def;
}

const qo_dialect_def qo_mhlo_dialect = {
    .name = "mhlo", .loads_on_demand = true, .derive = derive, .wrap_pass = qo_mhlo_wrap_pass};
