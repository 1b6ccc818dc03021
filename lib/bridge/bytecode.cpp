// Properties in bytecode, and bytecode.h.
#include "lib/bridge/internal.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Bytecode/BytecodeWriter.h"

// The C types stay incomplete, and only stand for MLIR's.
static mlir::DialectBytecodeReader &unwrap(qo_bytecode_reader *reader) {
  return *reinterpret_cast<mlir::DialectBytecodeReader *>(reader);
}
static mlir::DialectBytecodeWriter &unwrap(qo_bytecode_writer *writer) {
  return *reinterpret_cast<mlir::DialectBytecodeWriter *>(writer);
}

namespace qo {
namespace {

// Unless the dialect has a codec, properties are stored as one dictionary, as they are for unknown
// ops. So a file still opens after its op has gained a row, or the row has changed.
struct PropertyCodec : BytecodeOpInterface::FallbackModel<PropertyCodec> {
  static LogicalResult readProperties(DialectBytecodeReader &reader, OperationState &state) {
    if (!dialectOf(state.name)->bytecode) {
      DictionaryAttr properties;
      if (failed(reader.readAttribute(properties))) return failure();
      state.propertiesAttr = properties;
      return success();
    }
    for (const qo_inherent_def &def : rows(rowOf(state.name)->attrs)) {
      Attribute value;
      if (failed(def.presence == QO_REQUIRED ? reader.readAttribute(value)
                                             : reader.readOptionalAttribute(value)))
        return failure();
      // The file is from before the dialect had a codec.
      if (isa_and_nonnull<DictionaryAttr>(value) && def.kind && !def.kind->holds(wrap(value))) {
        state.propertiesAttr = value;
        break;
      }
      if (value) state.attributes.set(def.name, value);
    }
    return success();
  }

  void writeProperties(Operation *op, DialectBytecodeWriter &writer) const {
    if (!dialectOf(op->getName())->bytecode) {
      Attribute properties = op->getPropertiesAsAttribute();
      return writer.writeAttribute(properties ? properties : DictionaryAttr::get(op->getContext()));
    }
    for (const qo_inherent_def &def : rows(rowOf(op->getName())->attrs)) {
      Attribute value = op->getAttr(def.name);
      def.presence == QO_REQUIRED ? writer.writeAttribute(value)
                                  : writer.writeOptionalAttribute(value);
    }
  }
};

class DialectCodec final : public BytecodeDialectInterface {
public:
  DialectCodec(Dialect *dialect, const qo_bytecode_codec &codec)
      : BytecodeDialectInterface(dialect), codec(codec) {}

  Attribute readAttribute(DialectBytecodeReader &reader) const final {
    return unwrap(codec.read_attr(reinterpret_cast<qo_bytecode_reader *>(&reader)));
  }
  Type readType(DialectBytecodeReader &reader) const final {
    return unwrap(codec.read_type(reinterpret_cast<qo_bytecode_reader *>(&reader)));
  }
  LogicalResult writeAttribute(Attribute attr, DialectBytecodeWriter &writer) const final {
    return success(codec.write_attr(reinterpret_cast<qo_bytecode_writer *>(&writer), wrap(attr)));
  }
  LogicalResult writeType(Type type, DialectBytecodeWriter &writer) const final {
    return success(codec.write_type(reinterpret_cast<qo_bytecode_writer *>(&writer), wrap(type)));
  }

private:
  const qo_bytecode_codec &codec;
};

} // namespace

void attachPropertyCodec(detail::InterfaceMap &interfaces) {
  interfaces.insertModels<PropertyCodec>();
}

std::unique_ptr<DialectInterface> createBytecodeInterface(Dialect *dialect,
                                                          const qo_bytecode_codec &codec) {
  return std::make_unique<DialectCodec>(dialect, codec);
}

} // namespace qo

using namespace qo;

MlirContext qo_reader_context(qo_bytecode_reader *reader) {
  return wrap(unwrap(reader).getContext());
}

bool qo_read_error(qo_bytecode_reader *reader, const char *format, ...) {
  Arena arena;
  QO_FORMAT(&arena);
  unwrap(reader).emitError(formatted);
  return false;
}

bool qo_read_varint(qo_bytecode_reader *reader, uint64_t *out_value) {
  return succeeded(unwrap(reader).readVarInt(*out_value));
}

bool qo_read_signed_varint(qo_bytecode_reader *reader, int64_t *out_value) {
  return succeeded(unwrap(reader).readSignedVarInt(*out_value));
}

bool qo_read_bits(qo_bytecode_reader *reader, int64_t width, uint64_t *out_bits) {
  std::optional<APInt> bits = unwrap(reader).readAPIntWithKnownWidth(static_cast<unsigned>(width));
  if (bits) *out_bits = bits->getZExtValue();
  return bits.has_value();
}

bool qo_read_string(qo_bytecode_reader *reader, MlirStringRef *out_bytes) {
  StringRef bytes;
  bool read = succeeded(unwrap(reader).readString(bytes));
  *out_bytes = wrap(bytes);
  return read;
}

bool qo_read_blob(qo_bytecode_reader *reader, MlirStringRef *out_bytes) {
  ArrayRef<char> bytes;
  bool read = succeeded(unwrap(reader).readBlob(bytes));
  *out_bytes = {bytes.data(), bytes.size()};
  return read;
}

bool qo_read_attr(qo_bytecode_reader *reader, MlirAttribute *out_attr) {
  Attribute attr;
  bool read = succeeded(unwrap(reader).readAttribute(attr));
  *out_attr = wrap(attr);
  return read;
}

bool qo_read_optional_attr(qo_bytecode_reader *reader, MlirAttribute *out_attr) {
  Attribute attr;
  bool read = succeeded(unwrap(reader).readOptionalAttribute(attr));
  *out_attr = wrap(attr);
  return read;
}

bool qo_read_type(qo_bytecode_reader *reader, MlirType *out_type) {
  Type type;
  bool read = succeeded(unwrap(reader).readType(type));
  *out_type = wrap(type);
  return read;
}

void qo_write_varint(qo_bytecode_writer *writer, uint64_t value) {
  unwrap(writer).writeVarInt(value);
}

void qo_write_signed_varint(qo_bytecode_writer *writer, int64_t value) {
  unwrap(writer).writeSignedVarInt(value);
}

void qo_write_bits(qo_bytecode_writer *writer, int64_t width, uint64_t bits) {
  unwrap(writer).writeAPIntWithKnownWidth(
      APInt(static_cast<unsigned>(width), bits, /*isSigned=*/false, /*implicitTrunc=*/true));
}

void qo_write_string(qo_bytecode_writer *writer, MlirStringRef bytes) {
  unwrap(writer).writeOwnedString(unwrap(bytes));
}

void qo_write_blob(qo_bytecode_writer *writer, MlirStringRef bytes) {
  unwrap(writer).writeOwnedBlob({bytes.data, bytes.length});
}

void qo_write_attr(qo_bytecode_writer *writer, MlirAttribute attr) {
  unwrap(writer).writeAttribute(unwrap(attr));
}

void qo_write_optional_attr(qo_bytecode_writer *writer, MlirAttribute attr) {
  unwrap(writer).writeOptionalAttribute(unwrap(attr));
}

void qo_write_type(qo_bytecode_writer *writer, MlirType type) {
  unwrap(writer).writeType(unwrap(type));
}

bool qo_bytecode_write(qo_arena *arena, MlirOperation op, int64_t version, const char *producer,
                       qo_string *out_bytes) {
  BytecodeWriterConfig config(producer);
  config.setDesiredBytecodeVersion(version);
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (failed(writeBytecodeToFile(unwrap(op), stream, config))) return false;
  *out_bytes = {qo_arena_copy(arena, bytes.data(), bytes.size()), bytes.size(), bytes.size() + 1};
  return true;
}
