// -tfl-place-ranges
#include "passes/tfl/kernels.h"
#include "quant-opt/pass.h"

void qo_tfl_softmax_scores(qo_inquiry inquiry, MlirOperation module) {
  qo_watch_scores(inquiry, module, qo_tfl_kernel_facts);
}

static bool run(qo_builder *b, MlirOperation module) {
  const qo_map *scores = *qo_option_list(b->options, "data")
                             ? qo_findings(b, module, qo_tfl_softmax_scores, "looking at scores")
                             : QO_NEW(b->arena, qo_map, 1);
  if (scores) qo_place_integer_ranges(b, module, qo_tfl_kernel_facts, scores);
  return scores;
}

const qo_pass_def qo_tfl_place_ranges_pass = {
    .name = "tfl-place-ranges",
    .summary = "Fit the calibrated ranges of a tfl model to their readers and to LiteRT's kernels",
    .description =
        "A range loses what all of its readers discard: what a ReLU or a clamp cuts, the flat "
        "tails of a logistic, a tanh, a GELU or a hard-swish, and, with data, the scores that a "
        "softmax rounds to zero. That carries back through sums and moves, so a mask sets no "
        "range. Values that same-scale ops connect then get one range, so that none is "
        "requantized, and the results of a softmax, a logistic and a tanh get LiteRT's.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(QO_DATA_OPTIONS),
    .run = run,
};
