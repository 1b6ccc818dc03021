// An op that a table row defines: its properties, traits and hooks.
#include "lib/bridge/internal.h"

#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SmallString.h"

#include <atomic>

namespace qo {
namespace {

// Marks the ops of this file.
template <typename> struct HasRow {};

// One class serves every op. Its properties are a slot for each attribute that the row lists, and
// a last slot with a dictionary of any others.
class RowOp final : public OperationName::Impl {
public:
  RowOp(StringRef fullName, Dialect &owner, const qo_dialect_def &dialectDef, const qo_op_def &row)
      : Impl(fullName, &owner, idOf(this), {}), row(row), dialectDef(dialectDef),
        listed(rows(row.attrs)), keepsOthers(!dialectDef.bytecode), defaults(listed.size()) {
    attachInterfaces(interfaceMap, row);
    attachPropertyCodec(interfaceMap);
  }

  static RowOp *get(OperationName name) {
    if (!name.hasTrait<HasRow>()) return nullptr;
    return static_cast<RowOp *>(static_cast<Impl *>(name.getAsOpaquePointer()));
  }

  // Parsed when first needed, since most runs need few. A race only parses it twice.
  Attribute defaultOf(size_t slot) {
    if (!listed[slot].default_value) return {};
    if (!defaults[slot])
      defaults[slot] =
          mlirAttributeParseGet(wrap(name.getContext()), qo_ref(listed[slot].default_value)).ptr;
    return Attribute::getFromOpaquePointer(defaults[slot]);
  }

  std::optional<size_t> slotOf(StringRef key) const {
    for (auto [slot, listedName] : llvm::enumerate(attributeNames))
      if (listedName.getValue() == key) return slot;
    return std::nullopt;
  }

  bool hasTrait(TypeID id) final {
    if (id == TypeID::get<HasRow>()) return true;
    if (id == TypeID::get<OpTrait::ConstantLike>()) return row.traits & QO_CONSTANT;
    if (id == TypeID::get<OpTrait::IsTerminator>()) return row.traits & QO_TERMINATOR;
    if (id == TypeID::get<OpTrait::IsCommutative>()) return row.traits & QO_COMMUTATIVE;
    if (id == TypeID::get<OpTrait::IsIsolatedFromAbove>()) return row.traits & QO_ISOLATED;
    if (id == TypeID::get<OpTrait::HasRecursiveMemoryEffects>())
      return row.traits & QO_EFFECTS_OF_BODY;
    if (id == TypeID::get<OpTrait::HasOnlyGraphRegion>()) return row.traits & QO_GRAPH_REGIONS;
    return id == TypeID::get<OpTrait::SingleBlock>() && row.regions > 0;
  }

  LogicalResult verifyInvariants(Operation *op) final {
    if ((row.traits & QO_TERMINATOR) && failed(OpTrait::impl::verifyIsTerminator(op)))
      return failure();
    return success(hooks->verify_op(wrap(op), &row, &dialectDef));
  }
  LogicalResult verifyRegionInvariants(Operation *op) final {
    if ((row.traits & QO_ISOLATED) && failed(OpTrait::impl::verifyIsIsolatedFromAbove(op)))
      return failure();
    return success(!row.verify_regions || row.verify_regions(wrap(op)));
  }
  LogicalResult verifyInherentAttrs(OperationName, NamedAttrList &,
                                    function_ref<InFlightDiagnostic()>) final {
    return success();
  }

  LogicalResult foldHook(Operation *op, ArrayRef<Attribute> operands,
                         SmallVectorImpl<OpFoldResult> &results) final {
    if (row.traits & QO_CONSTANT) {
      results.push_back(op->getAttr("value"));
      return success();
    }
    if (foldWith(row.fold, op, operands, results) ||
        foldWith(dialectDef.fold, op, operands, results))
      return success();
    if (row.traits & QO_COMMUTATIVE) return OpTrait::impl::foldCommutative(op, operands, results);
    return failure();
  }
  void getCanonicalizationPatterns(RewritePatternSet &set, MLIRContext *) final {
    for (const qo_pattern *pattern : pointers(row.canonicalize))
      addPattern(set, *pattern, name.data(), nullptr);
  }

  OperationName::ParseAssemblyFn getParseAssemblyFn() final {
    return [this](OpAsmParser &parser, OperationState &state) -> ParseResult {
      qo_parser p(parser, state);
      if (!row.parse)
        return success(
            qo_parse_error_at_name(&p, "has only the generic form, \"%s\"(...)", name.data()));
      if (!row.parse(&p)) return failure();
      return success(p.operands.empty() ||
                     qo_parse_error_at_name(&p, "has more operands than operand types"));
    };
  }
  void printAssembly(Operation *op, OpAsmPrinter &printer, StringRef) final {
    if (!row.print || (row.is_printable && !row.is_printable(wrap(op)))) {
      if (!printLargeConstantOp(printer, op)) printer.printGenericOp(op);
      return;
    }
    printer << name.getValue();
    qo_printer p(printer);
    row.print(&p, wrap(op));
  }

  std::optional<Attribute> getInherentAttr(Operation *op, StringRef key) final {
    if (std::optional<size_t> slot = slotOf(key)) return slots(op)[*slot];
    if (DictionaryAttr unlisted = others(op))
      if (Attribute value = unlisted.get(key)) return value;
    return std::nullopt;
  }
  void setInherentAttr(Operation *op, StringAttr key, Attribute value) final {
    if (std::optional<size_t> slot = slotOf(key)) {
      slots(op)[*slot] = value;
    } else if (keepsOthers) {
      NamedAttrList unlisted(others(op));
      value ? unlisted.set(key, value) : unlisted.erase(key);
      slots(op).back() = asDictionary(unlisted);
    }
  }
  void populateInherentAttrs(Operation *op, NamedAttrList &list) final {
    for (auto [key, value] : llvm::zip(attributeNames, slots(op)))
      if (value) list.append(key, value);
    if (DictionaryAttr unlisted = others(op)) list.append(unlisted.begin(), unlisted.end());
  }
  // Slots that the dictionary lacks keep what they have, which came from the old {...} place.
  LogicalResult setPropertiesFromAttr(OperationName, OpaqueProperties storage, Attribute attr,
                                      function_ref<InFlightDiagnostic()> emitError) final {
    auto given = dyn_cast_or_null<DictionaryAttr>(attr);
    NamedAttrList unlisted;
    for (NamedAttribute entry : given ? given.getValue() : ArrayRef<NamedAttribute>()) {
      if (std::optional<size_t> slot = slotOf(entry.getName()))
        slots(storage)[*slot] = entry.getValue();
      else
        unlisted.push_back(entry);
    }
    if (keepsOthers) slots(storage).back() = asDictionary(unlisted);
    if (given && (keepsOthers || unlisted.empty())) return success();
    if (!emitError) return failure();
    if (!given) return emitError() << "properties must be a dictionary";
    return emitError() << "there is no property " << unlisted.begin()->getName();
  }
  Attribute getPropertiesAsAttr(Operation *op) final {
    NamedAttrList list;
    populateInherentAttrs(op, list);
    return asDictionary(list);
  }
  int getOpPropertyByteSize() final { return static_cast<int>(slotCount() * sizeof(Attribute)); }
  void initProperties(OperationName opName, OpaqueProperties storage, OpaqueProperties from) final {
    if (from) return copyProperties(storage, from);
    llvm::fill(slots(storage), Attribute());
    populateDefaultProperties(opName, storage);
  }
  void populateDefaultProperties(OperationName, OpaqueProperties storage) final {
    for (auto [slot, def] : llvm::enumerate(listed))
      if (def.presence == QO_DEFAULTED && !slots(storage)[slot])
        slots(storage)[slot] = defaultOf(slot);
  }
  void populateDefaultAttrs(const OperationName &, NamedAttrList &) final {}
  void copyProperties(OpaqueProperties to, OpaqueProperties from) final {
    llvm::copy(slots(from), slots(to).begin());
  }
  bool compareProperties(OpaqueProperties a, OpaqueProperties b) final {
    return slots(a) == slots(b);
  }
  llvm::hash_code hashProperties(OpaqueProperties storage) final {
    return llvm::hash_combine_range(slots(storage));
  }
  void deleteProperties(OpaqueProperties) final {}

  const qo_op_def &row;
  const qo_dialect_def &dialectDef;

private:
  static bool foldWith(qo_fold_hook *hook, Operation *op, ArrayRef<Attribute> operands,
                       SmallVectorImpl<OpFoldResult> &results) {
    if (!hook || op->getNumResults() == 0) return false;
    SmallVector<qo_folded> folded(op->getNumResults());
    if (!hooks->try_fold(hook, wrap(op), reinterpret_cast<const MlirAttribute *>(operands.data()),
                         folded.data()))
      return false;
    for (qo_folded result : folded)
      results.push_back(result.value.ptr ? OpFoldResult(unwrap(result.value))
                                         : OpFoldResult(unwrap(result.constant)));
    return true;
  }

  Attribute asDictionary(NamedAttrList &list) {
    return list.empty() ? Attribute() : list.getDictionary(name.getContext());
  }
  size_t slotCount() const { return listed.size() + keepsOthers; }
  MutableArrayRef<Attribute> slots(OpaqueProperties storage) const {
    return {storage.as<Attribute *>(), slotCount()};
  }
  MutableArrayRef<Attribute> slots(Operation *op) const {
    return slots(op->getPropertiesStorage());
  }
  DictionaryAttr others(Operation *op) const {
    return keepsOthers ? cast_or_null<DictionaryAttr>(slots(op).back()) : nullptr;
  }

  ArrayRef<qo_inherent_def> listed;
  bool keepsOthers; // Not where bytecode stores properties by position.
  std::vector<std::atomic<const void *>> defaults;
};

} // namespace

void registerOp(Dialect &dialect, const qo_dialect_def &dialectDef, const qo_op_def &row) {
  SmallString<64> name{dialect.getNamespace(), ".", mnemonicOf(row)};
  if (dialectDef.is_foreign && RegisteredOperationName::lookup(name, dialect.getContext())) return;
  SmallVector<StringRef> attributeNames;
  for (const qo_inherent_def &attr : rows(row.attrs)) attributeNames.push_back(attr.name);
  RegisteredOperationName::insert(std::make_unique<RowOp>(name, dialect, dialectDef, row),
                                  attributeNames);
}

const qo_op_def *rowOf(OperationName name) {
  RowOp *op = RowOp::get(name);
  return op ? &op->row : nullptr;
}

const qo_dialect_def *dialectOf(OperationName name) {
  RowOp *op = RowOp::get(name);
  return op ? &op->dialectDef : nullptr;
}

} // namespace qo

const qo_op_def *qo_bridge_row(MlirOperation op) { return qo::rowOf(unwrap(op)->getName()); }

const qo_dialect_def *qo_bridge_dialect(MlirOperation op) {
  return qo::dialectOf(unwrap(op)->getName());
}

const qo_op_def *qo_bridge_row_named(MlirContext context, MlirStringRef name) {
  return qo::rowOf(mlir::OperationName(unwrap(name), unwrap(context)));
}

MlirAttribute qo_bridge_attr_or_default(MlirOperation op, MlirStringRef name) {
  if (mlir::Attribute written = unwrap(op)->getAttr(unwrap(name))) return wrap(written);
  qo::RowOp *rowOp = qo::RowOp::get(unwrap(op)->getName());
  std::optional<size_t> slot = rowOp ? rowOp->slotOf(unwrap(name)) : std::nullopt;
  return slot ? wrap(rowOp->defaultOf(*slot)) : MlirAttribute{};
}
