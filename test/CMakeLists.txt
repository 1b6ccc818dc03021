pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# A report must not pass for the exit status 1 that a test expects. GCC 12's leak checker crashes on
# the thread-local storage of a library that was loaded late, as libzip is, unless it ignores that.
set(asan_options abort_on_error=1:intercept_tls_get_addr=0)

# One executable holds every file of unit/, since linking takes longer than the tests do.
# A file NAME_test.c defines `int NAME_tests(void)` and becomes the CTest test unit.NAME.
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
set(suites "")
foreach(source IN LISTS unit_sources)
  if(source MATCHES "([a-z0-9_]+)_test\\.c$")
    string(APPEND suites "SUITE(${CMAKE_MATCH_1})\n")
    add_test(NAME unit.${CMAKE_MATCH_1} COMMAND unit-tests ${CMAKE_MATCH_1})
    set_property(TEST unit.${CMAKE_MATCH_1} PROPERTY ENVIRONMENT ASAN_OPTIONS=${asan_options})
  endif()
endforeach()
file(CONFIGURE OUTPUT suites.def CONTENT "${suites}")
add_executable(unit-tests ${unit_sources})
target_include_directories(unit-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(unit-tests PRIVATE QO_LIT_DIR="${CMAKE_CURRENT_SOURCE_DIR}/lit")
target_compile_options(unit-tests PRIVATE -O0 -Wno-missing-prototypes)
target_link_libraries(unit-tests PRIVATE quant-opt-lib PkgConfig::cmocka)

# Wrong rewrites, for the numerics verifier to find.
add_library(planted MODULE numerics/planted.c numerics/planted_edges.c numerics/planted_faults.c
  numerics/planted_guards.c)
target_include_directories(planted PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(planted SYSTEM PRIVATE ${LLVM_INCLUDE_DIR})

foreach(plugin IN ITEMS failing gradients misspelt numbers weighted)
  add_library(${plugin} MODULE plugins/${plugin}.c)
  target_include_directories(${plugin} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${plugin} SYSTEM PRIVATE ${LLVM_INCLUDE_DIR})
endforeach()

add_subdirectory(fuzz)

find_program(LIT NAMES lit lit.py REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR}/lit)
