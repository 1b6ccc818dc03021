// The target for .tflite files. What it reads, it also runs, writes and reads again.
#ifndef QO_TEST_FUZZ_TFLITE_H
#define QO_TEST_FUZZ_TFLITE_H

#include "test/fuzz/targets.h"

fuzz_target fuzz_tflite;

#endif
