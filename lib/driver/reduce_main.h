// quant-reduce's command line.
#ifndef QO_LIB_DRIVER_REDUCE_MAIN_H
#define QO_LIB_DRIVER_REDUCE_MAIN_H

// With all that is registered. Returns the exit status, and installs signal handlers.
int qo_reduce_main(int argc, char **argv);

#endif
