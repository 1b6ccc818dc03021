// The unit tests that need no MLIR, for a build for another processor.

int elementwise_tests(void);
int metrics_tests(void);
int movement_tests(void);
int params_tests(void);
int product_tests(void);

int main(void) {
  int failed = elementwise_tests() + metrics_tests() + movement_tests() + params_tests();
  return failed + product_tests() != 0;
}
