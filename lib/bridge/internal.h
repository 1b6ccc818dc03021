// What the bridge's files share. C++ only.
#ifndef QO_LIB_BRIDGE_INTERNAL_H
#define QO_LIB_BRIDGE_INTERNAL_H

#include "lib/bridge/bridge.h"
#include "quant-opt/bytecode.h"
#include "quant-opt/syntax.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Pass/PassManager.h"

namespace qo {
using namespace mlir;

// Rows are static, so their addresses can serve as identities.
inline TypeID idOf(const void *row) { return TypeID::getFromOpaquePointer(row); }

// A C table up to its NULL, or up to its row without a name. A null table is empty.
template <typename T> ArrayRef<const T *> pointers(const T *const *table) {
  size_t size = 0;
  while (table && table[size]) ++size;
  return {table, size};
}
template <typename Row> ArrayRef<Row> rows(const Row *table) {
  size_t size = 0;
  while (table && table[size].name) ++size;
  return {table, size};
}

// Each C handle is one pointer, as is the class that it wraps.
template <typename T, typename Handle> ArrayRef<T> unwrapAll(const Handle *handles, int64_t count) {
  static_assert(sizeof(T) == sizeof(Handle));
  return {reinterpret_cast<const T *>(handles), static_cast<size_t>(count)};
}
inline ArrayRef<Type> unwrapAll(qo_types types) { return unwrapAll<Type>(types.at, types.count); }
inline ArrayRef<Value> unwrapAll(qo_values all) { return unwrapAll<Value>(all.at, all.count); }

struct Arena : qo_arena {
  Arena() : qo_arena{} {}
  Arena(const Arena &) = delete;
  ~Arena() { qo_arena_clear(this); }
  const char *copy(StringRef text) { return qo_arena_copy(this, text.data(), text.size()); }
};

// In a variadic function whose last named parameter is `format`: declares `const char *formatted`.
#define QO_FORMAT(arena)                                                                           \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  const char *formatted = qo_arena_vprintf(arena, format, arguments);                              \
  va_end(arguments)

// dialect.cpp
extern const qo_bridge_hooks *hooks;
DialectRegistry &registry();
// Adds one of them to another registry.
void addDialect(DialectRegistry &to, StringRef name);
void registerIfWaiting(MLIRContext *context, StringRef opName);

// context.cpp. The contexts made from `registry` share the data of `lender`, and call `atEnd`.
void lendContextData(DialectRegistry &registry, MlirContext lender, bool areSerial,
                     std::function<void()> atEnd);
// A serial context gives up its threads.
void limitThreads(MLIRContext &context, int64_t count);
bool isSerial(MLIRContext &context);

// op.cpp. The op is named by its dialect and by its mnemonic.
inline StringRef mnemonicOf(const qo_op_def &row) { return StringRef(row.name).split('.').second; }
void registerOp(Dialect &dialect, const qo_dialect_def &dialectDef, const qo_op_def &row);
const qo_op_def *rowOf(OperationName name);
const qo_dialect_def *dialectOf(OperationName name);

// interfaces.cpp
void attachInterfaces(detail::InterfaceMap &interfaces, const qo_op_def &row);

// custom.cpp. The uniquers know the storage once these return.
AbstractAttribute describeAttribute(Dialect &dialect, const qo_attr_def &def);
AbstractType describeType(Dialect &dialect, const qo_type_def &def);
// Unlike qo_attr_row and qo_type_row, these do not follow `spells`.
const qo_attr_def *writtenRow(Attribute attr);
const qo_type_def *writtenRow(Type type);

// bytecode.cpp
void attachPropertyCodec(detail::InterfaceMap &interfaces);
std::unique_ptr<DialectInterface> createBytecodeInterface(Dialect *dialect,
                                                          const qo_bytecode_codec &codec);

// constants.cpp. Large constants that are printed to this stream take a faster way.
void setModuleOutput(raw_ostream *stream);
// Each prints nothing, and gives false, unless the faster way applies.
bool printLargeConstant(AsmPrinter &printer, Attribute value);
bool printLargeConstantOp(OpAsmPrinter &printer, Operation *op); // In generic form.

// pass.cpp
void watchPasses(PassManager &manager, qo_pass_watch *watch); // Takes over `watch`, or NULL.

// rewrite.cpp. `root` is null for any op.
void addPattern(RewritePatternSet &set, const qo_pattern &pattern, const char *root,
                qo_builder *parent);

} // namespace qo

struct qo_parser {
  explicit qo_parser(mlir::AsmParser &parser) : parser(parser) {}
  qo_parser(mlir::OpAsmParser &parser, mlir::OperationState &state)
      : parser(parser), state(&state) {}
  mlir::OpAsmParser &op() { return static_cast<mlir::OpAsmParser &>(parser); }

  mlir::AsmParser &parser;
  mlir::OperationState *state = nullptr; // Null in a type or an attribute.
  llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand> operands;
  llvm::SmallVector<mlir::OpAsmParser::Argument> arguments;
  qo::Arena arena;
};

struct qo_printer {
  explicit qo_printer(mlir::AsmPrinter &printer) : printer(printer) {}
  mlir::OpAsmPrinter &op() { return static_cast<mlir::OpAsmPrinter &>(printer); }

  mlir::AsmPrinter &printer;
  qo::Arena arena;
};

#endif
