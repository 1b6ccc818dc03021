# What plugins and embedders can call: all that the public headers declare, and MLIR's C API for IR.
# Nothing else is exported, so the rest of the tree is free to change.

file(GLOB public_headers CONFIGURE_DEPENDS include/quant-opt/*.h)
foreach(name IN ITEMS BuiltinAttributes BuiltinTypes Diagnostics Dialect/Quant IR Pass Support)
  list(APPEND public_headers ${LLVM_INCLUDE_DIR}/mlir-c/${name}.h)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})

set(names "")
foreach(header IN LISTS public_headers)
  file(READ ${header} text)
  string(REGEX REPLACE "//[^\n]*" "" text "${text}")
  # Macros of several lines, and what each program or plugin has for itself.
  string(REGEX REPLACE "\n#define([^\n]*\\\\\n)+[^\n]*|\nextern [^;]*__asm__[^;]*;" "" text "${text}")
  string(REGEX REPLACE "\n(static inline|inline static|typedef)[^({;]*\\([^{;]*({[^}]*})?" "" text
    "${text}")
  # Functions, then constants and what a hook's type declares.
  string(REGEX MATCHALL "[ *\n](qo_[a-z0-9_]+|mlir[A-Z][A-Za-z0-9]+)\\(" functions "${text}")
  string(REGEX MATCHALL "\n(extern const qo_[a-z_]+|qo_[a-z_]+_hook) [^;]+" others "${text}")
  list(TRANSFORM others REPLACE "^\n(extern const )?[a-z_]+" "")
  string(REGEX MATCHALL "[a-z][A-Za-z0-9_]+" found "${functions} ${others}")
  list(APPEND names ${found})
endforeach()
list(REMOVE_DUPLICATES names)
list(REMOVE_ITEM names qo_plugin_register)

list(JOIN names ";\n" exported)
list(JOIN names "\n-u " kept)
set(exports ${PROJECT_BINARY_DIR}/exports)
file(CONFIGURE OUTPUT ${exports}.list CONTENT "{\n${exported};\n};\n")
file(CONFIGURE OUTPUT ${exports}.version CONTENT "{ global:\n${exported};\nlocal: *; };\n")
file(CONFIGURE OUTPUT ${exports}.kept CONTENT "-u ${kept}\n")

# Not LINKER:@, since Clang would read the file itself.
foreach(tool IN LISTS tools)
  target_link_options(${tool} PRIVATE -Wl,@${exports}.kept LINKER:--dynamic-list=${exports}.list)
endforeach()

# The tools link statically, to start fast. Embedders get one library that holds MLIR too.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/shared.c CONTENT "#include \"quant-opt/driver.h\"\n")
add_library(quant-opt-shared SHARED ${PROJECT_BINARY_DIR}/shared.c)
set_target_properties(quant-opt-shared PROPERTIES OUTPUT_NAME quant-opt EXPORT_NAME quant-opt
  VERSION ${PROJECT_VERSION} SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(quant-opt-shared PRIVATE quant-opt-lib)
target_link_options(quant-opt-shared PRIVATE
  -Wl,@${exports}.kept LINKER:--version-script=${exports}.version)
set_property(TARGET ${tools} quant-opt-shared APPEND PROPERTY LINK_DEPENDS ${exports}.kept)
