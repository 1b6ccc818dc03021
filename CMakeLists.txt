cmake_minimum_required(VERSION 3.24)
project(quant-opt VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "MLIR pass driver for writing and debugging quantization passes")

option(QO_STRICT "Treat compiler warnings as errors" OFF)
option(QO_SANITIZE "Instrument the C files with ASan and UBSan" OFF)
option(QO_FUZZ "Build the fuzz targets with Clang's libFuzzer; implies QO_SANITIZE" OFF)
include(CTest)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Generated.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lib/*.c lib/*.cpp dialects/*.c passes/*.c)
add_library(quant-opt-lib STATIC ${sources} ${proto_sources})
set_target_properties(quant-opt-lib PROPERTIES OUTPUT_NAME quant-opt POSITION_INDEPENDENT_CODE ON)
# MLIR's headers take longer to compile than the bridge does, so its files are compiled as one.
file(GLOB bridge_sources CONFIGURE_DEPENDS lib/bridge/*.cpp)
set_source_files_properties(${bridge_sources} PROPERTIES UNITY_GROUP bridge)
set_target_properties(quant-opt-lib PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(quant-opt-lib PUBLIC include .)
target_link_libraries(quant-opt-lib PUBLIC qo-dependencies)

file(GLOB tools CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tools tools/*)
foreach(tool IN LISTS tools)
  file(GLOB tool_sources CONFIGURE_DEPENDS tools/${tool}/*.c)
  add_executable(${tool} ${tool_sources})
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_link_libraries(${tool} PRIVATE quant-opt-lib)
endforeach()

include(cmake/Exports.cmake)
include(cmake/Install.cmake)

if(BUILD_TESTING)
  add_subdirectory(test)
endif()
