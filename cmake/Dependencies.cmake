# The interface library qo-dependencies: everything that quant-opt links with.

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "quant-opt needs MLIR 22, but ${MLIR_DIR} holds ${LLVM_VERSION}")
endif()
set_source_files_properties(lib/support/arguments.c PROPERTIES
  COMPILE_DEFINITIONS QO_MLIR_VERSION="${LLVM_PACKAGE_VERSION}")
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_library(qo-dependencies INTERFACE)
target_include_directories(qo-dependencies SYSTEM INTERFACE
  ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})

# Debian's imported MLIR targets pull in the 130 MB shared libLLVM, whose loading is most of the
# start-up time. Naming the archives keeps an executable to what it uses.
file(GLOB mlir_archives ${LLVM_LIBRARY_DIR}/libMLIR*.a)
target_link_libraries(qo-dependencies INTERFACE
  "$<LINK_GROUP:RESCAN,${mlir_archives}>" LLVMRemarks LLVMSupportLSP LLVMSupport Threads::Threads m)

# The bridge takes the place of these functions of MLIR's.
set(op_lookup ${PROJECT_SOURCE_DIR}/lib/bridge/op_lookup.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${op_lookup})
file(STRINGS ${op_lookup} wrapped REGEX "^#define")
list(TRANSFORM wrapped REPLACE ".*\"(.+)\"" "LINKER:--wrap=\\1")
target_link_options(qo-dependencies INTERFACE ${wrapped})

# Archives, because loading a shared library takes time even in a run that never calls it.
# Install.cmake takes the licence notice from `debian_package`.
function(qo_link_archive package debian_package)
  set(qo_archive_packages ${qo_archive_packages} ${debian_package} PARENT_SCOPE)
  pkg_check_modules(${package} REQUIRED ${package})
  list(GET ${package}_LIBRARIES 0 name)
  find_library(${package}_ARCHIVE NAMES lib${name}.a ${name} REQUIRED
    HINTS ${${package}_LIBRARY_DIRS})
  target_include_directories(qo-dependencies SYSTEM INTERFACE ${${package}_INCLUDE_DIRS})
  target_link_libraries(qo-dependencies INTERFACE ${${package}_ARCHIVE})
endfunction()
qo_link_archive(libprotobuf-c libprotobuf-c-dev)
qo_link_archive(libpcre2-8 libpcre2-dev)
qo_link_archive(jansson libjansson-dev)
qo_link_archive(flatbuffers libflatbuffers-dev)

# ISA-L comes without an archive. Only a tool that reads dumps keeps it under --as-needed; the dump
# writer, which every tool holds, loads it on first use.
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
target_link_libraries(qo-dependencies INTERFACE PkgConfig::isal ${CMAKE_DL_LIBS})

# Only the headers of these: xxHash is inlined, and libzip is loaded when a .npz file is opened.
pkg_check_modules(headers_only REQUIRED libxxhash libzip)
target_include_directories(qo-dependencies SYSTEM INTERFACE ${headers_only_INCLUDE_DIRS})
find_library(LIBZIP_LIBRARY zip REQUIRED HINTS ${headers_only_LIBRARY_DIRS})
file(REAL_PATH ${LIBZIP_LIBRARY} libzip_file)
string(REGEX REPLACE ".*\\.so\\.([0-9]+).*" "\\1" libzip_major ${libzip_file})
set_source_files_properties(lib/formats/npz.c PROPERTIES
  COMPILE_DEFINITIONS QO_LIBZIP_NAME="libzip.so.${libzip_major}")
