// The targets for TensorFlow's files.
#ifndef QO_TEST_FUZZ_TENSORFLOW_FILES_H
#define QO_TEST_FUZZ_TENSORFLOW_FILES_H

#include "test/fuzz/targets.h"

fuzz_target fuzz_graph, fuzz_saved_model, fuzz_checkpoint, fuzz_debug_info;

#endif
