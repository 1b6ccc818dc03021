// The values whose ranges calibration has to find, and the options that say how.
#ifndef QO_PASSES_QUANTIZE_CALIBRATION_POINTS_H
#define QO_PASSES_QUANTIZE_CALIBRATION_POINTS_H

#include "passes/spelling/aggregators.h"

// In the order of qo_calibration_method, whose numbers start at 1.
#define QO_CALIBRATION_METHODS                                                                     \
  QO_NAMES("MIN_MAX", "AVERAGE_MIN_MAX", "HISTOGRAM_PERCENTILE", "HISTOGRAM_MSE_BRUTEFORCE",       \
           "HISTOGRAM_MSE_MAX_FREQUENCY", "HISTOGRAM_MSE_SYMMETRIC")

// The rows of options that qo_read_calibration reads.
#define QO_CALIBRATION_OPTIONS                                                                     \
  {"calibration-method", QO_OPTION_CHOICE, "MIN_MAX", "How ranges are found",                      \
   QO_CALIBRATION_METHODS},                                                                        \
      {"num-bins", QO_OPTION_INT, "512", "The size of a histogram"},                               \
      {"min-percentile", QO_OPTION_FLOAT, "0.001", "Where HISTOGRAM_PERCENTILE starts a range"},   \
      {"max-percentile", QO_OPTION_FLOAT, "99.999", "Where HISTOGRAM_PERCENTILE ends it"}
// Takes the method from the option of that name. Reports its errors.
bool qo_read_calibration(qo_builder *b, const char *method_option, qo_calibration *out_how);

typedef struct {
  MlirValue value;
  MlirOperation layer; // The call that it is named after.
  const char *id;
} qo_calibration_point;
typedef QO_LIST(qo_calibration_point) qo_calibration_points;

// Each f32 value that enters or leaves a layer with static ranges, unless it is a constant or has
// an aggregator. From the last to the first, in the builder's arena.
qo_calibration_points qo_find_calibration_points(qo_builder *b, MlirOperation module,
                                                 qo_calibration_method method);
// Whether `op` is a layer whose activations get static ranges.
bool qo_needs_ranges(qo_builder *b, MlirOperation op);

#endif
