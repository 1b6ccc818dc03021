#include "lib/ir/registry.h"
#include "lib/support/tool.h"
#include "quant-opt/driver.h"

int main(int argc, char **argv) {
  qo_prefault_heap();
  qo_defer_passes();
  qo_register_everything();
  return qo_opt_main(argc, argv);
}
