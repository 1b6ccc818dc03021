#include "dialects/stablehlo/platform.h"

#include "dialects/stablehlo/branches.h"
#include "lib/exec/dataset.h"
#include "quant-opt/exec.h"
#include "quant-opt/func.h"

static void make_constant(qo_builder *b, MlirValue index, int64_t number) {
  qo_insert_after_value(b, index);
  MlirValue constant =
      qo_build_constant(b, "stablehlo.constant", qo_splat_attr(qo_type(index), (double)number));
  qo_replace_uses(b, index, constant);
}

static void inline_taken_branches(qo_builder *b, MlirBlock block) {
  MlirOperation op = qo_first_op(block);
  while (!QO_IS_NULL(op)) {
    MlirOperation next = mlirOperationGetNextInBlock(op);
    int64_t number;
    MlirBlock branch = qo_hlo_taken_branch(op);
    if (!QO_IS_NULL(branch)) {
      inline_taken_branches(b, branch);
      qo_hlo_inline_branch(b, op, branch);
    } else if (qo_is(op, "stablehlo.convert") && qo_const_int(qo_operand(op, 0), &number) &&
               qo_bit_width(qo_operand_type(op, 0)) == 64 &&
               qo_is_integer_of_width(qo_result_type(op, 0), 32)) {
      make_constant(b, qo_result(op, 0), (int32_t)number); // JAX's index in its 64-bit mode.
    } else {
      for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i)
        inline_taken_branches(b, qo_block(op, i));
    }
    op = next;
  }
}

void qo_hlo_select_platform(qo_builder *b, MlirOperation module, int64_t platform) {
  QO_FOR_EACH_OP(func, qo_block(module, 0)) {
    if (!qo_takes_platform_index(func)) continue;
    make_constant(b, qo_argument(qo_block(func, 0), 0), platform);
    inline_taken_branches(b, qo_block(func, 0));
  }
}

// 0 if no function takes the index.
static int64_t count_platforms(qo_builder *b, MlirOperation module) {
  int64_t count = 0;
  QO_FOR_EACH_OP(func, qo_block(module, 0)) {
    if (!qo_takes_platform_index(func)) continue;
    count = QO_MAX(count, 1);
    QO_FOR_EACH_OF(op, qo_collect(b->arena, func, "stablehlo.case")) {
      MlirValue index = qo_operand(op, 0);
      if (qo_is(qo_def(index), "stablehlo.convert")) index = qo_operand(qo_def(index), 0);
      if (QO_SAME(index, qo_argument(qo_block(func, 0), 0)))
        count = QO_MAX(count, mlirOperationGetNumRegions(op));
    }
  }
  return count;
}

static bool is_executable(MlirOperation module) {
  qo_workspace *ws = qo_workspace_create();
  qo_error ignored;
  bool can_run = true;
  QO_FOR_EACH_OP(func, qo_block(module, 0)) {
    if (!qo_takes_platform_index(func) || !qo_is_public(func)) continue;
    qo_executor *executor = qo_executor_create(ws, func, &(qo_exec_options){.out_error = &ignored});
    can_run = can_run && executor;
    qo_executor_destroy(executor);
  }
  qo_workspace_destroy(ws);
  return can_run;
}

static bool is_executable_on(MlirOperation module, int64_t platform) {
  MlirOperation copy = mlirOperationClone(module);
  qo_builder *b = qo_builder_create(qo_context(module));
  qo_hlo_select_platform(b, copy, platform);
  qo_builder_destroy(b);
  bool can_run = is_executable(copy);
  mlirOperationDestroy(copy);
  return can_run;
}

int64_t qo_hlo_executable_platform(qo_builder *b, MlirOperation module) {
  int64_t count = count_platforms(b, module);
  for (int64_t platform = 0; platform < count; ++platform)
    if (is_executable_on(module, platform)) return platform;
  return count ? 0 : -1;
}

void qo_hlo_drop_foreign_platforms(MlirOperation module) {
  if (is_executable(module)) return;
  qo_builder *b = qo_builder_create(qo_context(module));
  qo_hlo_select_platform(b, module, qo_hlo_executable_platform(b, module));
  qo_builder_destroy(b);
}
