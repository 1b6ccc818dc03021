// MLIR's op interfaces, answered from an op's row.
#include "lib/bridge/internal.h"

#include "mlir/IR/RegionKindInterface.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace qo {
namespace {

const qo_op_def &rowOf(Operation *op) { return *qo::rowOf(op->getName()); }

bool isPureByRow(Operation *op) {
  const qo_op_def &row = rowOf(op);
  return row.is_pure ? row.is_pure(wrap(op)) : row.traits & QO_PURE;
}

struct Effects : MemoryEffectOpInterface::FallbackModel<Effects> {
  void getEffects(Operation *op, SmallVectorImpl<MemoryEffects::EffectInstance> &effects) const {
    if (isPureByRow(op)) return;
    uint32_t traits = rowOf(op).traits;
    if (traits & QO_ALLOCATES) {
      for (OpResult result : op->getResults())
        effects.emplace_back(MemoryEffects::Allocate::get(), result);
      return;
    }
    effects.emplace_back(MemoryEffects::Read::get());
    if (!(traits & QO_READS_MEMORY)) effects.emplace_back(MemoryEffects::Write::get());
  }
};

struct Speculatable : ConditionallySpeculatable::FallbackModel<Speculatable> {
  Speculation::Speculatability getSpeculatability(Operation *op) const {
    return isPureByRow(op) ? Speculation::Speculatable : Speculation::NotSpeculatable;
  }
};

struct Names : OpAsmOpInterface::FallbackModel<Names> {
  void getAsmResultNames(Operation *op, OpAsmSetValueNameFn setName) const {
    const qo_op_def &row = rowOf(op);
    if (row.result_name && op->getNumResults())
      setName(op->getResult(0), row.result_name(wrap(op)));
    if (!(row.traits & QO_NAMED_RESULTS)) return;
    for (const qo_value_def &result : rows(row.results))
      if (qo_span group = hooks->result_group(wrap(op), result.name); group.count)
        setName(op->getResult(static_cast<unsigned>(group.first)), result.name);
  }
  void getAsmBlockArgumentNames(Operation *op, Region &region, OpAsmSetValueNameFn setName) const {
    if (const char *name = rowOf(op).argument_name)
      for (BlockArgument argument : region.getArguments()) setName(argument, name);
  }
  void getAsmBlockNames(Operation *, OpAsmSetBlockNameFn) const {}
  static StringRef getDefaultDialect() { return ""; }
};

struct GraphRegions : RegionKindInterface::FallbackModel<GraphRegions> {
  static RegionKind getRegionKind(unsigned) { return RegionKind::Graph; }
  static bool hasSSADominance(unsigned) { return false; }
};

struct Call : CallOpInterface::FallbackModel<Call> {
  CallInterfaceCallable getCallableForCallee(Operation *op) const {
    return op->getAttrOfType<SymbolRefAttr>(rowOf(op).callee);
  }
  void setCalleeFromCallable(Operation *op, CallInterfaceCallable callee) const {
    op->setAttr(rowOf(op).callee, cast<SymbolRefAttr>(callee));
  }
  Operation::operand_range getArgOperands(Operation *op) const { return op->getOperands(); }
  MutableOperandRange getArgOperandsMutable(Operation *op) const { return {op}; }
  Operation *resolveCallableInTable(Operation *op, SymbolTableCollection *tables) const {
    return call_interface_impl::resolveCallable(cast<CallOpInterface>(op), tables);
  }
  Operation *resolveCallable(Operation *op) const { return resolveCallableInTable(op, nullptr); }

  ArrayAttr getArgAttrsAttr(Operation *op) const {
    return op->getAttrOfType<ArrayAttr>("arg_attrs");
  }
  ArrayAttr getResAttrsAttr(Operation *op) const {
    return op->getAttrOfType<ArrayAttr>("res_attrs");
  }
  void setArgAttrsAttr(Operation *op, ArrayAttr attrs) const { op->setAttr("arg_attrs", attrs); }
  void setResAttrsAttr(Operation *op, ArrayAttr attrs) const { op->setAttr("res_attrs", attrs); }
  Attribute removeArgAttrsAttr(Operation *op) const { return op->removeAttr("arg_attrs"); }
  Attribute removeResAttrsAttr(Operation *op) const { return op->removeAttr("res_attrs"); }
};

struct SymbolUser : SymbolUserOpInterface::FallbackModel<SymbolUser> {
  LogicalResult verifySymbolUses(Operation *op, SymbolTableCollection &tables) const {
    return success(hooks->verify_symbols(wrap(op), &rowOf(op), &tables));
  }
};

struct Symbol : SymbolOpInterface::FallbackModel<Symbol> {
  using Visibility = SymbolTable::Visibility;
  StringAttr getNameAttr(Operation *op) const { return SymbolTable::getSymbolName(op); }
  void setName(Operation *op, StringAttr name) const { SymbolTable::setSymbolName(op, name); }
  Visibility getVisibility(Operation *op) const { return SymbolTable::getSymbolVisibility(op); }
  bool isNested(Operation *op) const { return getVisibility(op) == Visibility::Nested; }
  bool isPrivate(Operation *op) const { return getVisibility(op) == Visibility::Private; }
  bool isPublic(Operation *op) const { return getVisibility(op) == Visibility::Public; }
  void setVisibility(Operation *op, Visibility to) const {
    SymbolTable::setSymbolVisibility(op, to);
  }
  void setNested(Operation *op) const { setVisibility(op, Visibility::Nested); }
  void setPrivate(Operation *op) const { setVisibility(op, Visibility::Private); }
  void setPublic(Operation *op) const { setVisibility(op, Visibility::Public); }
  std::optional<SymbolTable::UseRange> getSymbolUses(Operation *op, Operation *from) const {
    return SymbolTable::getSymbolUses(op, from);
  }
  bool symbolKnownUseEmpty(Operation *op, Operation *from) const {
    return SymbolTable::symbolKnownUseEmpty(op, from);
  }
  LogicalResult replaceAllSymbolUses(Operation *op, StringAttr name, Operation *from) const {
    return SymbolTable::replaceAllSymbolUses(op, name, from);
  }
  bool isOptionalSymbol(Operation *) const { return false; }
  bool canDiscardOnUseEmpty(Operation *op) const { return !isPublic(op); }
  bool isDeclaration(Operation *) const { return false; }
};

} // namespace

void attachInterfaces(detail::InterfaceMap &interfaces, const qo_op_def &row) {
  if (row.is_pure || (row.traits & (QO_PURE | QO_READS_MEMORY | QO_ALLOCATES)))
    interfaces.insertModels<Effects, Speculatable>();
  if (row.result_name || row.argument_name || (row.traits & QO_NAMED_RESULTS))
    interfaces.insertModels<Names>();
  if (row.traits & QO_GRAPH_REGIONS) interfaces.insertModels<GraphRegions>();
  if (row.traits & QO_SYMBOL) interfaces.insertModels<Symbol>();
  if (row.callee) interfaces.insertModels<Call>();
  if (row.verify_symbols) interfaces.insertModels<SymbolUser>();
}

} // namespace qo
