# One executable holds every target, since linking takes long. test/lit/fuzz/ replays them.
add_executable(fuzz-readers main.c targets.c tensorflow_files.c tflite.c)
set_target_properties(fuzz-readers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(fuzz-readers PRIVATE quant-opt-lib)
if(QO_FUZZ)
  target_compile_definitions(fuzz-readers PRIVATE QO_FUZZ)
  target_link_options(fuzz-readers PRIVATE -fsanitize=fuzzer)
endif()
