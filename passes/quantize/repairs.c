#include "passes/quantize/repairs.h"

#include "passes/quantize/crew.h"
#include "passes/quantize/plan.h"
#include "quant-opt/pass.h"

typedef struct {
  qo_repairs repairs;
  qo_repair_search *search;
  bool is_per_channel;
  qo_tensor **found; // Retained in the crew's workspaces.
} job;

static void search_one(qo_workspace *ws, void *state, int64_t index) {
  const job *j = state;
  qo_tensor *values = j->search(ws, j->repairs.at[index].finding, j->is_per_channel);
  j->found[index] = qo_tensor_retain(qo_compute(ws, values));
}

void qo_make_repairs(qo_builder *b, qo_repairs repairs, qo_repair_search *search,
                     const char *reason) {
  job j = {repairs, search, qo_option_bool(b->options, "per-channel"),
           QO_NEW(b->arena, qo_tensor *, repairs.count)};
  int64_t work = 0;
  for (int64_t i = 0; i < repairs.count; ++i) work += repairs.at[i].work;
  qo_crew *crew = qo_crew_create(b->context, NULL);
  qo_crew_run(crew, repairs.count, work, search_one, &j);
  for (int64_t i = 0; i < repairs.count; ++i) {
    qo_tensor *found = j.found[i];
    if (found)
      qo_repair_operand(b, repairs.at[i].site, repairs.at[i].operand,
                        qo_tensor_borrow(qo_builder_workspace(b), found->dtype, found->shape,
                                         qo_tensor_data(found)));
    else
      qo_explain(b, repairs.at[i].site, "%s", reason);
  }
  qo_crew_destroy(crew);
}
