// cmocka, with the headers that it expects before it.
#ifndef QO_TEST_UNIT_UNIT_H
#define QO_TEST_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "quant-opt/support.h"

#define TEST(name) static void name(void **state QO_UNUSED)

#endif
