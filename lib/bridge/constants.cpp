// Prints large constants exactly as MLIR does, but without its byte-at-a-time copy of each.
#include "lib/bridge/internal.h"
#include "lib/support/hex.h"

namespace qo {
namespace {

// Only here are the printing flags known to be those of the command line. MLIR also prints each op
// once to no stream at all, to find aliases.
thread_local raw_ostream *moduleOutput = nullptr;

bool printsAsHex(AsmPrinter &printer, Attribute value) {
  auto dense = dyn_cast_or_null<DenseIntOrFPElementsAttr>(value);
  if (!dense || &printer.getStream() != moduleOutput) return false;
  OpPrintingFlags flags;
  return flags.shouldPrintElementsAttrWithHex(dense) && !flags.shouldElideElementsAttr(dense);
}

} // namespace

void setModuleOutput(raw_ostream *stream) { moduleOutput = stream; }

bool printLargeConstant(AsmPrinter &printer, Attribute value) {
  if (!printsAsHex(printer, value)) return false;
  auto dense = cast<DenseElementsAttr>(value);
  constexpr size_t chunkSize = size_t{1} << 17;
  std::unique_ptr<char[]> digits(new char[2 * chunkSize]);
  printer << "dense<\"0x";
  for (ArrayRef<char> rest = dense.getRawData(); !rest.empty();) {
    size_t size = std::min(rest.size(), chunkSize);
    qo_hex_encode(rest.data(), size, digits.get());
    printer.getStream().write(digits.get(), 2 * size);
    rest = rest.drop_front(size);
  }
  printer << "\"> : " << dense.getType();
  return true;
}

bool printLargeConstantOp(OpAsmPrinter &printer, Operation *op) {
  if (!op->hasTrait<OpTrait::ConstantLike>() || op->getNumOperands() || op->getNumRegions() ||
      !printsAsHex(printer, op->getAttr("value")))
    return false;
  auto properties = cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
  if (!properties || properties.size() != 1 || !properties.contains("value")) return false;
  printer << '"' << op->getName().getStringRef() << "\"() <{value = ";
  printLargeConstant(printer, properties.get("value"));
  printer << "}>";
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
  printer << " : ";
  printer.printFunctionalType(op);
  return true;
}

} // namespace qo
