// The names that options give TensorFlow's calibration methods.
#ifndef QO_PASSES_QUANTIZE_CALIBRATION_METHODS_H
#define QO_PASSES_QUANTIZE_CALIBRATION_METHODS_H

#include "quant-opt/support.h"

// In the order of CalibrationMethod, whose numbers start at 1.
#define QO_CALIBRATION_METHODS                                                                     \
  QO_NAMES("MIN_MAX", "AVERAGE_MIN_MAX", "HISTOGRAM_PERCENTILE", "HISTOGRAM_MSE_BRUTEFORCE",       \
           "HISTOGRAM_MSE_MAX_FREQUENCY", "HISTOGRAM_MSE_SYMMETRIC")

#endif
