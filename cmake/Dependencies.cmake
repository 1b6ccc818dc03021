# The interface library qo-dependencies: everything that quant-opt links with.

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "quant-opt needs MLIR 22, but ${MLIR_DIR} holds ${LLVM_VERSION}")
endif()
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_library(qo-dependencies INTERFACE)
target_include_directories(qo-dependencies SYSTEM INTERFACE
  ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})

# Debian's imported MLIR targets pull in the 130 MB shared libLLVM, whose loading is most of the
# start-up time. Naming the archives keeps an executable to what it uses.
file(GLOB mlir_archives ${LLVM_LIBRARY_DIR}/libMLIR*.a)
target_link_libraries(qo-dependencies INTERFACE
  "$<LINK_GROUP:RESCAN,${mlir_archives}>" LLVMRemarks LLVMSupport Threads::Threads m)
