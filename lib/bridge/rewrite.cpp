// Patterns written in C. Those of the C API need a root, and cannot apply to their own results.
#include "lib/bridge/internal.h"

#include "mlir/CAPI/Rewrite.h"
#include "mlir/Rewrite/PatternApplicator.h"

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
    return success(hooks->try_pattern(&pattern, parent,
                                      wrap(static_cast<RewriterBase *>(&rewriter)), wrap(op)));
  }

private:
  const qo_pattern &pattern;
  qo_builder *parent;
};

// The greedy driver looks at an op again after each change to one of its operands, and each look
// takes time for all of them. This rewrites nothing. It only stands between the rewriter and the
// driver, so that a wide op waits for the driver's next sweep, which any change brings about.
class DeferWideOps final : public RewritePattern {
public:
  explicit DeferWideOps(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1000, context) {}

  LogicalResult matchAndRewrite(Operation *, PatternRewriter &rewriter) const final {
    if (!filter) rewriter.setListener(&filter.emplace(rewriter.getListener()));
    return failure();
  }

private:
  struct Filter final : RewriterBase::ForwardingListener {
    using ForwardingListener::ForwardingListener;
    void notifyOperationModified(Operation *op) final {
      if (op->getNumOperands() < QO_WIDE_OP_OPERANDS)
        ForwardingListener::notifyOperationModified(op);
    }
  };
  mutable std::optional<Filter> filter;
};

} // namespace

void addPattern(RewritePatternSet &set, const qo_pattern &pattern, const char *root,
                qo_builder *parent) {
  if (root && !set.getContext()->isOperationRegistered(root))
    hooks->check_root(wrap(set.getContext()), &pattern, root);
  if (root)
    set.add<TablePattern>(StringRef(root), set.getContext(), pattern, parent);
  else
    set.add<TablePattern>(TablePattern::MatchAnyOpTypeTag(), set.getContext(), pattern, parent);
}

} // namespace qo

using namespace qo;

MlirFrozenRewritePatternSet qo_bridge_freeze_patterns(MlirContext handle, qo_builder *parent,
                                                      const qo_rooted_pattern *patterns,
                                                      int64_t count, bool with_canonicalization) {
  MLIRContext *context = unwrap(handle);
  RewritePatternSet set(context);
  set.add<DeferWideOps>(context);
  for (qo_rooted_pattern entry : ArrayRef(patterns, static_cast<size_t>(count)))
    addPattern(set, *entry.pattern, entry.root, parent);
  if (with_canonicalization) {
    for (Dialect *dialect : context->getLoadedDialects()) dialect->getCanonicalizationPatterns(set);
    for (RegisteredOperationName op : context->getRegisteredOperations())
      op.getCanonicalizationPatterns(set, context);
  }
  return wrap(new FrozenRewritePatternSet(std::move(set)));
}

bool qo_bridge_rewrite_with_listener(const qo_pattern *pattern, qo_builder *b,
                                     MlirRewriterBase rewriter, MlirOperation root,
                                     void (*on_erasure)(MlirOperation)) {
  struct Listener : RewriterBase::ForwardingListener {
    using ForwardingListener::ForwardingListener;
    void notifyOperationErased(Operation *op) final {
      onErasure(wrap(op));
      ForwardingListener::notifyOperationErased(op);
    }
    void (*onErasure)(MlirOperation) = nullptr;
  };
  OpBuilder::Listener *driver = unwrap(rewriter)->getListener();
  Listener listener(driver);
  listener.onErasure = on_erasure;
  unwrap(rewriter)->setListener(&listener);
  bool applied = pattern->rewrite(b, root);
  unwrap(rewriter)->setListener(driver);
  return applied;
}

void qo_bridge_apply_in_one_walk(MlirOperation root, MlirFrozenRewritePatternSet patterns) {
  struct Waiting : RewriterBase::Listener {
    void notifyOperationErased(Operation *op) final { ops.erase(op); }
    DenseSet<Operation *> ops;
  } waiting;
  std::vector<Operation *> order;
  unwrap(root)->walk<WalkOrder::PreOrder>([&](Operation *op) { order.push_back(op); });
  waiting.ops.insert(order.begin() + 1, order.end());

  PatternRewriter rewriter(unwrap(root)->getContext());
  rewriter.setListener(&waiting);
  PatternApplicator applicator(*unwrap(patterns));
  applicator.applyDefaultCostModel();
  for (Operation *op : order)
    if (waiting.ops.contains(op)) (void)applicator.matchAndRewrite(op, rewriter);
}
