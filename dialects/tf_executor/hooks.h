// The hooks that the rows of the tf_executor dialect name.
#ifndef QO_DIALECTS_TF_EXECUTOR_HOOKS_H
#define QO_DIALECTS_TF_EXECUTOR_HOOKS_H

#include "dialects/tf_executor/executor.h"

MlirType qo_graph_token_type(MlirContext context);

// The `details` of a node's row: what its types are when it is written with just one, `: T`.
typedef enum {
  QO_PORT_END,
  QO_PORT_DATA,      // T
  QO_PORT_OUTPUTS,   // T, `num_outs` times
  QO_PORT_PREDICATE, // tensor<i1>
  QO_PORT_INDEX,     // tensor<i32>
  QO_PORT_TOKEN,
  QO_PORT_CONTROL,
} qo_port;
typedef struct {
  qo_port operands[3]; // Any further ones are control inputs.
  qo_port results[4];
} qo_short_form;

// syntax.c
bool qo_graph_parse(qo_parser *p);
void qo_graph_print(qo_printer *p, MlirOperation op);
bool qo_island_parse(qo_parser *p);
void qo_island_print(qo_printer *p, MlirOperation op);
bool qo_fetch_parse(qo_parser *p);
void qo_fetch_print(qo_printer *p, MlirOperation op);
bool qo_graph_node_has_short_form(MlirOperation op);
bool qo_graph_node_parse(qo_parser *p);
void qo_graph_node_print(qo_printer *p, MlirOperation op);
bool qo_switch_n_parse(qo_parser *p);
void qo_switch_n_print(qo_printer *p, MlirOperation op);
bool qo_enter_parse(qo_parser *p);
void qo_enter_print(qo_printer *p, MlirOperation op);
bool qo_sink_parse(qo_parser *p);
void qo_sink_print(qo_printer *p, MlirOperation op);
bool qo_trigger_parse(qo_parser *p);
void qo_trigger_print(qo_printer *p, MlirOperation op);

// verify.c
bool qo_graph_node_verify(MlirOperation op);
bool qo_graph_verify(MlirOperation op);
bool qo_island_verify(MlirOperation op);
bool qo_forwarding_verify(MlirOperation op);
bool qo_switch_n_verify(MlirOperation op);
bool qo_merge_verify(MlirOperation op);
bool qo_source_verify(MlirOperation op);
bool qo_sink_verify(MlirOperation op);

// evaluate.c
bool qo_graph_prepare(qo_eval *e, MlirOperation graph);
bool qo_graph_evaluate(qo_eval *e, MlirOperation op); // Of an island too.

// canonicalize.c
extern const qo_pattern *const qo_graph_patterns[];
extern const qo_pattern *const qo_island_patterns[];
extern const qo_pattern *const qo_trigger_patterns[];
qo_fold_hook qo_island_fold;

#endif
