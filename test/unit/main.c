// Runs the suite that the argument names, or all of them.
#include "unit.h"

#include "quant-opt/driver.h"

#define SUITE(name) int name##_tests(void);
#include "suites.def"
#undef SUITE

int main(int argc, char **argv) {
  qo_register_everything();
  int ran = 0, failed = 0;
#define SUITE(name)                                                                                \
  if (argc < 2 || qo_str_eq(argv[1], #name)) ++ran, failed += name##_tests();
#include "suites.def"
  return ran == 0 || failed != 0;
}
