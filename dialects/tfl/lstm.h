// One step of LiteRT's LSTM, with its options: coupled gates, peepholes, layer norms, a projection.
#ifndef QO_DIALECTS_TFL_LSTM_H
#define QO_DIALECTS_TFL_LSTM_H

#include "dialects/tfl/levels.h"

typedef enum { QO_INPUT_GATE, QO_FORGET_GATE, QO_CELL_GATE, QO_OUTPUT_GATE } qo_tfl_gate;

// Where the operands of one direction start. All but the last two are lists in the order of the
// gates; the cell gate has no peephole. Without an input gate, that is 1 less the forget gate.
typedef struct {
  int64_t input_weights, recurrent_weights, peepholes, biases;
  int64_t norms, auxiliary_weights; // One past the last operand, if the op has none.
  int64_t projection;               // Its weights, and then its bias.
  int64_t state;                    // The output, and then the cell.
} qo_tfl_lstm_operands;

typedef struct {
  qo_tensor *output, *cell; // [batch, size]
} qo_tfl_lstm_state;

// The attributes with the types of what the four gates normalize, and of what is projected.
extern const char *const qo_tfl_lstm_intermediates[];

// `x` is [batch, size], and `auxiliary` the same or NULL. A failure is recorded in the workspace.
void qo_tfl_lstm_step(qo_eval *e, MlirOperation op, const qo_tfl_lstm_operands *at, qo_tensor *x,
                      qo_tensor *auxiliary, qo_tfl_lstm_state *state);
// On stored values: 8 bits for the weights, and 16 for the cell.
void qo_tfl_integer_lstm_step(qo_eval *e, MlirOperation op, const qo_tfl_lstm_operands *at,
                              qo_tensor *x, qo_tfl_lstm_state *state);

// The real x * transpose(weights), with dynamic range as the op asks for it.
qo_tensor *qo_tfl_weigh_rows(qo_eval *e, MlirOperation op, qo_tensor *x, int64_t weights);

#endif
