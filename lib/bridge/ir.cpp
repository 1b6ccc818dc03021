// Small queries on ops and attributes that the C API lacks.
#include "lib/bridge/internal.h"

#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace qo;

MlirAttribute qo_bridge_attr_dictionary(MlirOperation op) {
  return wrap(Attribute(unwrap(op)->getAttrDictionary()));
}

MlirOperation qo_bridge_clone_onto(MlirOperation op, qo_types results, qo_values operands) {
  Operation *old = unwrap(op);
  Operation *copy = Operation::create(old->getLoc(), old->getName(), unwrapAll(results),
                                      unwrapAll(operands), old->getRawDictionaryAttrs(),
                                      old->getPropertiesStorage(), {}, old->getNumRegions());
  IRMapping mapping;
  for (auto [from, to] : llvm::zip(old->getRegions(), copy->getRegions()))
    from.cloneInto(&to, mapping);
  return wrap(copy);
}

MlirOperation qo_bridge_last_op(MlirBlock block) {
  return unwrap(block)->empty() ? MlirOperation{} : wrap(&unwrap(block)->back());
}

bool qo_bridge_is_constant(MlirOperation op) {
  return unwrap(op)->hasTrait<OpTrait::ConstantLike>();
}

bool qo_bridge_is_pure(MlirOperation op) { return isMemoryEffectFree(unwrap(op)); }

bool qo_bridge_is_trivially_dead(MlirOperation op) { return isOpTriviallyDead(unwrap(op)); }

void qo_bridge_visit_symbol_references(MlirOperation op, void (*visit)(MlirStringRef, void *),
                                       void *data) {
  for (NamedAttribute attr : unwrap(op)->getAttrs())
    attr.getValue().walk<WalkOrder::PreOrder>([&](SymbolRefAttr reference) {
      visit(wrap(reference.getRootReference().getValue()), data);
      return WalkResult::skip();
    });
}

MlirOperation qo_bridge_lookup_symbol(void *tables, MlirOperation module, MlirStringRef name) {
  SymbolTable &table = static_cast<SymbolTableCollection *>(tables)->getSymbolTable(unwrap(module));
  return wrap(table.lookup(unwrap(name)));
}

void qo_bridge_emit(MlirDiagnosticSeverity severity, MlirLocation loc, const char *message) {
  if (severity == MlirDiagnosticError)
    emitError(unwrap(loc), message);
  else if (severity == MlirDiagnosticWarning)
    emitWarning(unwrap(loc), message);
  else
    emitRemark(unwrap(loc), message);
}

static int64_t extend(const APInt &value, Type type) {
  if (type.isUnsignedInteger() || type.isInteger(1))
    return static_cast<int64_t>(value.getLimitedValue());
  return value.trySExtValue().value_or(value.isNegative() ? INT64_MIN : INT64_MAX);
}

int64_t qo_bridge_int(MlirAttribute integer) {
  auto attr = cast<IntegerAttr>(unwrap(integer));
  return extend(attr.getValue(), attr.getType());
}

MlirType qo_bridge_list_element_type(MlirAttribute list) {
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(unwrap(list)))
    return wrap(dense.getElementType());
  auto array = dyn_cast<DenseArrayAttr>(unwrap(list));
  return array ? wrap(array.getElementType()) : MlirType{};
}

static APInt bitsAt(DenseArrayAttr array, int64_t index) {
  unsigned width = array.getElementType().getIntOrFloatBitWidth(), bytes = (width + 7) / 8;
  APInt bits(width, 0);
  const char *element = array.getRawData().data() + index * bytes;
  llvm::LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(element), bytes);
  return bits;
}

int64_t qo_bridge_list_int(MlirAttribute list, int64_t index) {
  if (auto array = dyn_cast<DenseArrayAttr>(unwrap(list)))
    return extend(bitsAt(array, index), array.getElementType());
  auto dense = cast<DenseElementsAttr>(unwrap(list));
  return extend(*(dense.value_begin<APInt>() + index), dense.getElementType());
}

double qo_bridge_list_float(MlirAttribute list, int64_t index) {
  if (auto array = dyn_cast<DenseArrayAttr>(unwrap(list)))
    return FloatAttr::getValueAsDouble(
        APFloat(cast<FloatType>(array.getElementType()).getFloatSemantics(), bitsAt(array, index)));
  return FloatAttr::getValueAsDouble(
      *(cast<DenseElementsAttr>(unwrap(list)).value_begin<APFloat>() + index));
}

MlirStringRef qo_bridge_resource_bytes(MlirAttribute resource) {
  const AsmResourceBlob *blob =
      cast<DenseResourceElementsAttr>(unwrap(resource)).getRawHandle().getBlob();
  return blob ? MlirStringRef{blob->getData().data(), blob->getData().size()} : MlirStringRef{};
}
