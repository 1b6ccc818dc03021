// A dialect that tables define, and the registry of all dialects.
#include "lib/bridge/internal.h"

#include "mlir/CAPI/Registration.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

namespace qo {
namespace {

qo_named_attr wrapNamed(NamedAttribute attr) {
  return {attr.getName().data(), wrap(attr.getValue())};
}

class Inliner final : public DialectInlinerInterface {
public:
  Inliner(Dialect *dialect, const qo_dialect_def &def)
      : DialectInlinerInterface(dialect), def(def) {}

  bool isLegalToInline(Operation *call, Operation *callee, bool) const final {
    return !def.may_inline || def.may_inline(wrap(call), wrap(callee));
  }
  // Our regions hold one block.
  bool isLegalToInline(Region *, Region *source, bool, IRMapping &) const final {
    return source->hasOneBlock();
  }
  bool isLegalToInline(Operation *op, Region *, bool, IRMapping &) const final {
    const qo_op_def *row = rowOf(op->getName());
    return !row || !(row->traits & QO_NO_INLINE);
  }
  void processInlinedCallBlocks(Operation *call,
                                iterator_range<Region::iterator> blocks) const final {
    if (!def.adjust_inlined) return;
    for (Block &block : blocks)
      block.walk([&](Operation *op) { def.adjust_inlined(wrap(call), wrap(op)); });
  }
  using DialectInlinerInterface::handleTerminator;
  void handleTerminator(Operation *terminator, ValueRange results) const final {
    for (auto [result, value] : llvm::zip(results, terminator->getOperands()))
      result.replaceAllUsesWith(value);
  }
  Operation *materializeCallConversion(OpBuilder &builder, Value input, Type type,
                                       Location loc) const final {
    Operation *cast = unwrap(hooks->create_call_cast(&def, wrap(input), wrap(type), wrap(loc)));
    return cast ? builder.insert(cast) : nullptr;
  }

private:
  const qo_dialect_def &def;
};

class Folder final : public DialectFoldInterface {
public:
  using DialectFoldInterface::DialectFoldInterface;
  bool shouldMaterializeInto(Region *region) const final {
    const qo_op_def *row = rowOf(region->getParentOp()->getName());
    return row && (row->traits & QO_HOLDS_CONSTANTS);
  }
};

void registerOps(Dialect &dialect, const qo_dialect_def &def) {
  for (const qo_op_def *table : pointers(def.op_tables))
    for (const qo_op_def &row : rows(table)) registerOp(dialect, def, row);
}

// Null after an error.
template <typename Row>
const Row *parseMnemonic(AsmParser &parser, const Row *const *table, StringRef what) {
  SMLoc start = parser.getCurrentLocation();
  StringRef mnemonic;
  if (parser.parseKeyword(&mnemonic)) return nullptr;
  for (const Row *row : pointers(table))
    if (mnemonic == row->mnemonic) return row;
  parser.emitError(start) << "this dialect has no " << what << " '" << mnemonic << "'";
  return nullptr;
}

// MLIR hands a dialect the whole of `<...>`, but does not check that all of it was read.
bool parseEnd(DialectAsmParser &parser) {
  if (parser.getCurrentLocation().getPointer() >= parser.getFullSymbolSpec().end()) return true;
  parser.emitError(parser.getCurrentLocation(), "unexpected text in this type or attribute");
  return false;
}

class TableDialect final : public Dialect {
public:
  TableDialect(const qo_dialect_def &given, MLIRContext *context)
      : Dialect(given.name, context, idOf(&given)), def(given.derive ? *given.derive() : given) {
    for (const char *dependency : pointers(def.dependencies)) context->getOrLoadDialect(dependency);
    allowUnknownOperations(def.allows_unknown_ops);
    for (const qo_attr_def *attr : pointers(def.attrs))
      addAttribute(idOf(attr), describeAttribute(*this, *attr));
    for (const qo_type_def *type : pointers(def.types))
      addType(idOf(type), describeType(*this, *type));
    if (isSerial(*context))
      deferOps();
    else
      registerOps(*this, def);
    addInterface(std::make_unique<Inliner>(this, def));
    addInterface(std::make_unique<Folder>(this));
    if (def.bytecode) addInterface(createBytecodeInterface(this, *def.bytecode));
  }

  void registerIfWaiting(StringRef mnemonic) {
    auto found = waiting.find(mnemonic);
    if (found == waiting.end()) return;
    const qo_op_def &row = *found->second;
    waiting.erase(found);
    registerOp(*this, def, row);
  }

  Attribute parseAttribute(DialectAsmParser &parser, Type type) const final {
    const qo_attr_def *row = parseMnemonic(parser, def.attrs, "attribute");
    if (!row) return {};
    qo_parser p(parser);
    Attribute attr = unwrap(row->parse ? row->parse(&p, row, wrap(type))
                                       : qo_custom_attr(wrap(getContext()), row, nullptr, 0, {}));
    return attr && parseEnd(parser) ? attr : Attribute();
  }
  Type parseType(DialectAsmParser &parser) const final {
    const qo_type_def *row = parseMnemonic(parser, def.types, "type");
    if (!row) return {};
    qo_parser p(parser);
    Type type = unwrap(row->parse ? row->parse(&p, row)
                                  : qo_custom_type(wrap(getContext()), row, nullptr, 0));
    return type && parseEnd(parser) ? type : Type();
  }
  void printAttribute(Attribute attr, DialectAsmPrinter &printer) const final {
    print(*writtenRow(attr), wrap(attr), printer);
  }
  void printType(Type type, DialectAsmPrinter &printer) const final {
    print(*writtenRow(type), wrap(type), printer);
  }

  void getCanonicalizationPatterns(RewritePatternSet &set) const final {
    // The caller goes on to collect those of the registered ops.
    for (const qo_op_def *table : pointers(def.op_tables))
      for (const qo_op_def &row : rows(table))
        if (row.canonicalize) const_cast<TableDialect *>(this)->registerIfWaiting(mnemonicOf(row));
    for (const qo_pattern *const *patterns : pointers(def.canonicalize))
      for (const qo_pattern *pattern : pointers(patterns))
        for (const char *root : pointers(pattern->roots)) addPattern(set, *pattern, root, nullptr);
  }
  Operation *materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                 Location loc) final {
    if (!def.materialize_constant) return nullptr;
    Operation *constant = unwrap(def.materialize_constant(wrap(value), wrap(type), wrap(loc)));
    return constant ? builder.insert(constant) : nullptr;
  }

  LogicalResult verifyOperationAttribute(Operation *op, NamedAttribute attr) final {
    return success(!def.verify_op_attr || def.verify_op_attr(wrap(op), wrapNamed(attr)));
  }
  LogicalResult verifyRegionArgAttribute(Operation *op, unsigned, unsigned index,
                                         NamedAttribute attr) final {
    return success(!def.verify_argument_attr ||
                   def.verify_argument_attr(wrap(op), index, wrapNamed(attr)));
  }
  LogicalResult verifyRegionResultAttribute(Operation *op, unsigned, unsigned index,
                                            NamedAttribute attr) final {
    return success(!def.verify_result_attr ||
                   def.verify_result_attr(wrap(op), index, wrapNamed(attr)));
  }

private:
  void deferOps() {
    size_t count = 0;
    for (const qo_op_def *table : pointers(def.op_tables)) count += rows(table).size();
    waiting.reserve(static_cast<unsigned>(count));
    for (const qo_op_def *table : pointers(def.op_tables))
      for (const qo_op_def &row : rows(table)) waiting[mnemonicOf(row)] = &row;
  }

  template <typename Row, typename Handle>
  static void print(const Row &row, Handle handle, AsmPrinter &printer) {
    printer << row.mnemonic;
    qo_printer p(printer);
    if (row.print) row.print(&p, handle);
  }

  const qo_dialect_def &def;
  DenseMap<StringRef, const qo_op_def *> waiting; // The ops that MLIR does not know yet.
};

// Adds ops to one of MLIR's dialects when that is loaded.
class ForeignOps final : public DialectExtensionBase {
public:
  explicit ForeignOps(const qo_dialect_def &def)
      : DialectExtensionBase(StringRef(def.name)), def(def) {}
  void apply(MLIRContext *, MutableArrayRef<Dialect *> dialects) const final {
    registerOps(*dialects.front(), def);
  }
  std::unique_ptr<DialectExtensionBase> clone() const final {
    return std::make_unique<ForeignOps>(def);
  }

private:
  const qo_dialect_def &def;
};

// A registry tells no dialect's identity, and refuses a name with another. So each dialect has one
// to itself as well.
DialectRegistry &registryOf(StringRef name) {
  static llvm::StringMap<DialectRegistry> each;
  return each[name];
}

} // namespace

const qo_bridge_hooks *hooks;

void registerIfWaiting(MLIRContext *context, StringRef opName) {
  auto [dialect, mnemonic] = opName.split('.');
  if (auto *ours = dynamic_cast<TableDialect *>(context->getLoadedDialect(dialect)))
    ours->registerIfWaiting(mnemonic);
}

void addDialect(DialectRegistry &to, StringRef name) { registryOf(name).appendTo(to); }

DialectRegistry &registry() {
  static DialectRegistry all;
  return all;
}

} // namespace qo

using namespace qo;

void qo_bridge_set_hooks(const qo_bridge_hooks *given) { hooks = given; }

bool qo_bridge_is_unloaded(MlirContext context, MlirStringRef dialect) {
  return !unwrap(context)->getLoadedDialect(unwrap(dialect)) &&
         registry().getDialectAllocator(unwrap(dialect));
}

void qo_bridge_register_dialect(const qo_dialect_def *def) {
  if (def->is_foreign) {
    registry().addExtension(idOf(def), std::make_unique<ForeignOps>(*def));
    return;
  }
  registryOf(def->name).insert(idOf(def), def->name, [def](MLIRContext *context) {
    return context->getOrLoadDialect(def->name, idOf(def),
                                     [&] { return std::make_unique<TableDialect>(*def, context); });
  });
  addDialect(registry(), def->name);
}

void qo_bridge_register_builtin_dialect(MlirDialectHandle handle) {
  StringRef name = unwrap(mlirDialectHandleGetNamespace(handle));
  mlirDialectHandleInsertDialect(handle, wrap(&registryOf(name)));
  addDialect(registry(), name);
  if (name == "func") func::registerInlinerExtension(registry());
}
