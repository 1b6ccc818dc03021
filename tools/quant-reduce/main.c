// quant-reduce: shrinks a failure of quant-opt to a small lit test.
#include "lib/driver/reduce_main.h"
#include "quant-opt/driver.h"

int main(int argc, char **argv) {
  qo_register_everything();
  return qo_reduce_main(argc, argv);
}
