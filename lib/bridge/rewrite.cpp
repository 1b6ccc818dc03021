// Patterns written in C, under MLIR's greedy driver.
#include "lib/bridge/internal.h"

#include "mlir/CAPI/Rewrite.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace qo {
namespace {

class TablePattern final : public RewritePattern {
public:
  using RewritePattern::MatchAnyOpTypeTag;

  template <typename Root>
  TablePattern(Root root, MLIRContext *context, const qo_pattern &pattern, qo_builder *parent)
      : RewritePattern(root, static_cast<unsigned>(1 + pattern.benefit), context), pattern(pattern),
        parent(parent) {
    setDebugName(pattern.name);
    setHasBoundedRewriteRecursion();
  }

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const final {
    return success(
        qo_try_pattern(&pattern, parent, wrap(static_cast<RewriterBase *>(&rewriter)), wrap(op)));
  }

private:
  const qo_pattern &pattern;
  qo_builder *parent;
};

// Unlike MLIR's walk driver, this lets a pattern erase any op.
void applyInOneWalk(Operation *root, const FrozenRewritePatternSet &patterns) {
  struct Waiting : RewriterBase::Listener {
    void notifyOperationErased(Operation *op) final { ops.erase(op); }
    DenseSet<Operation *> ops;
  } waiting;
  std::vector<Operation *> order;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) { order.push_back(op); });
  waiting.ops.insert(order.begin() + 1, order.end());

  PatternRewriter rewriter(root->getContext());
  rewriter.setListener(&waiting);
  PatternApplicator applicator(patterns);
  applicator.applyDefaultCostModel();
  for (Operation *op : order)
    if (waiting.ops.contains(op)) (void)applicator.matchAndRewrite(op, rewriter);
}

void addCanonicalizationPatterns(RewritePatternSet &set) {
  MLIRContext *context = set.getContext();
  for (Dialect *dialect : context->getLoadedDialects()) dialect->getCanonicalizationPatterns(set);
  for (RegisteredOperationName op : context->getRegisteredOperations())
    op.getCanonicalizationPatterns(set, context);
}

} // namespace

void addPattern(RewritePatternSet &set, const qo_pattern &pattern, const char *root,
                qo_builder *parent) {
  if (root)
    set.add<TablePattern>(StringRef(root), set.getContext(), pattern, parent);
  else
    set.add<TablePattern>(TablePattern::MatchAnyOpTypeTag(), set.getContext(), pattern, parent);
}

} // namespace qo

using namespace qo;

bool qo_bridge_apply_patterns(qo_builder *parent, MlirOperation root,
                              const qo_rooted_pattern *patterns, int64_t count, int mode) {
  RewritePatternSet set(unwrap(root)->getContext());
  for (qo_rooted_pattern entry : ArrayRef(patterns, static_cast<size_t>(count)))
    addPattern(set, *entry.pattern, entry.root, parent);
  if (mode & QO_CANONICALIZE) addCanonicalizationPatterns(set);
  if (mode & QO_ONE_WALK) {
    applyInOneWalk(unwrap(root), std::move(set));
    return true;
  }

  // Without a bound on rewrites, two patterns that undo each other would hang the driver.
  constexpr int64_t sweeps = 16, rewritesPerOp = 64;
  int64_t ops = 64;
  unwrap(root)->walk([&](Operation *) { ++ops; });
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal(mode & QO_TOP_DOWN)
      .enableFolding(!(mode & QO_NO_FOLDING))
      .enableConstantCSE(!(mode & QO_KEEP_CONSTANTS))
      .setMaxIterations(sweeps)
      .setMaxNumRewrites(rewritesPerOp * ops);
  return succeeded(applyPatternsGreedily(unwrap(root), std::move(set), config));
}
