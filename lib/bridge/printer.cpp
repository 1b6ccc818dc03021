// The printing primitives of syntax.h.
#include "lib/bridge/internal.h"

using namespace qo;

static SmallVector<StringRef> toRefs(const char *const *names) {
  return SmallVector<StringRef>(pointers(names).begin(), pointers(names).end());
}

qo_arena *qo_printer_arena(qo_printer *p) { return &p->arena; }

void qo_print(qo_printer *p, const char *format, ...) {
  if (!strchr(format, '%')) {
    p->printer << format;
    return;
  }
  QO_FORMAT(&p->arena);
  p->printer << formatted;
}

void qo_print_string(qo_printer *p, MlirStringRef bytes) { p->printer.printString(unwrap(bytes)); }

void qo_print_symbol_name(qo_printer *p, const char *name) { p->printer.printSymbolName(name); }

void qo_print_float(qo_printer *p, double value) { p->printer.printFloat(APFloat(value)); }

void qo_print_shape(qo_printer *p, qo_dims shape) {
  p->printer.printDimensionList({shape.at, static_cast<size_t>(shape.count)});
}

void qo_print_type(qo_printer *p, MlirType type) { p->printer.printType(unwrap(type)); }

void qo_print_attr(qo_printer *p, MlirAttribute attr) {
  if (!printLargeConstant(p->printer, unwrap(attr))) p->printer.printAttribute(unwrap(attr));
}

void qo_print_attr_without_type(qo_printer *p, MlirAttribute attr) {
  p->printer.printAttributeWithoutType(unwrap(attr));
}

void qo_print_value(qo_printer *p, MlirValue value) { p->op().printOperand(unwrap(value)); }

void qo_print_op_type(qo_printer *p, MlirOperation op) { p->op().printFunctionalType(unwrap(op)); }

void qo_print_attr_dict(qo_printer *p, MlirOperation op, const char *const *elided) {
  p->op().printOptionalAttrDict(unwrap(op)->getAttrs(), toRefs(elided));
}

void qo_print_attr_dict_with_keyword(qo_printer *p, MlirOperation op, const char *const *elided) {
  p->op().printOptionalAttrDictWithKeyword(unwrap(op)->getAttrs(), toRefs(elided));
}

void qo_print_argument(qo_printer *p, MlirValue argument, MlirAttribute attrs) {
  auto dictionary = cast_or_null<DictionaryAttr>(unwrap(attrs));
  p->op().printRegionArgument(cast<BlockArgument>(unwrap(argument)),
                              dictionary ? dictionary.getValue() : ArrayRef<NamedAttribute>());
}

void qo_print_region(qo_printer *p, MlirRegion region, int parts) {
  p->op().printRegion(*unwrap(region), parts & QO_WITH_ARGUMENTS, parts & QO_WITH_TERMINATOR,
                      parts & QO_WITH_EMPTY_BLOCK);
}

void qo_print_generic_op(qo_printer *p, MlirOperation op) { p->op().printGenericOp(unwrap(op)); }

void qo_print_newline(qo_printer *p) { p->op().printNewline(); }
