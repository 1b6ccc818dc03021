# Language standards, warnings, optimization and link options.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(QO_FUZZ)
  set(QO_SANITIZE ON)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-fsanitize=fuzzer-no-link>)
endif()

# Outside the kernels, time goes to MLIR, so more optimization would only slow the build.
set(CMAKE_C_FLAGS_RELEASE "-O1")
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS lib/tensor/*.c lib/quant/*.c lib/support/hex.c)
if(NOT QO_SANITIZE)
  set_source_files_properties(${kernel_sources} PROPERTIES COMPILE_OPTIONS
    "$<$<NOT:$<CONFIG:Debug>>:-O3>;-fno-trapping-math")
endif()
# Executing an op copies many shapes. Generic tuning does that with `rep movs`, which is slow to start.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  file(GLOB executor_sources CONFIGURE_DEPENDS lib/exec/*.c lib/tensor/*.c lib/support/dims.c)
  set_property(SOURCE ${executor_sources} APPEND PROPERTY COMPILE_OPTIONS -mtune=znver2)
endif()

add_compile_definitions(_GNU_SOURCE QO_VERSION="${PROJECT_VERSION}")
# MLIR's inline assertions would change the layout of classes that its archives were built without.
add_compile_definitions($<$<COMPILE_LANGUAGE:CXX>:NDEBUG>)
# Contracting a * b + c would make results depend on the CPU.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers
  -ffp-contract=off -fno-math-errno -fno-semantic-interposition
  $<$<BOOL:${QO_STRICT}>:-Werror>
  "$<$<COMPILE_LANGUAGE:C>:-Wshadow;-Wmissing-prototypes;-Werror=implicit-function-declaration>"
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)

# Relocating MLIR and loading libstdc++ would take longer than a small test does. One mapping for
# code and constants saves another twentieth.
add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>
  $<$<LINK_LANGUAGE:CXX>:-static-libstdc++> -static-libgcc
  -Wl,--gc-sections -Wl,--as-needed -Wl,-z,noseparate-code)

if(QO_SANITIZE)
  # Not the bridge: MLIR's inline allocators give false reports when its archives lack ASan.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitizers};-g1;-fno-omit-frame-pointer>")
  add_compile_definitions(QO_SANITIZE)
  add_link_options(${sanitizers})
endif()
