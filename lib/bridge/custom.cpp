// Types and attributes that a table row defines. MLIR's DynamicAttr will not do: it drops a
// trailing type, and hides the symbols among its parameters from -symbol-dce.
#include "lib/bridge/internal.h"

#include "mlir/IR/BuiltinAttributeInterfaces.h"
#include "mlir/IR/TensorEncoding.h"

namespace qo {
namespace {

template <typename Base> struct Storage : Base {
  using KeyTy = std::tuple<const void *, ArrayRef<Attribute>, Type>;
  explicit Storage(KeyTy key) : key(std::move(key)) {}
  bool operator==(const KeyTy &other) const { return key == other; }
  static llvm::hash_code hashKey(const KeyTy &key) { return llvm::hash_value(key); }
  static Storage *construct(StorageUniquer::StorageAllocator &allocator, KeyTy key) {
    std::get<1>(key) = allocator.copyInto(std::get<1>(key));
    return new (allocator.allocate<Storage>()) Storage(key);
  }

  const void *row() const { return std::get<0>(key); }
  ArrayRef<Attribute> parameters() const { return std::get<1>(key); }
  Type type() const { return std::get<2>(key); }

  void walk(function_ref<void(Attribute)> visitAttr, function_ref<void(Type)> visitType) const {
    for (Attribute parameter : parameters())
      if (parameter) visitAttr(parameter);
    if (type()) visitType(type());
  }
  // The key with what `walk` visited replaced. Its parameters live in `buffer`.
  KeyTy replaced(ArrayRef<Attribute> attrs, ArrayRef<Type> types,
                 SmallVectorImpl<Attribute> &buffer) const {
    for (Attribute parameter : parameters())
      buffer.push_back(parameter ? attrs.consume_front() : Attribute());
    return {row(), buffer, type() ? types.front() : Type()};
  }

  KeyTy key;
};

// Marks the types and attributes of this file.
template <typename> struct IsCustom {};
bool isCustomTrait(TypeID id) { return id == TypeID::get<IsCustom>(); }

// `Uniquer` is MLIR's for `Handle`, which is Attribute or Type.
template <typename Handle, typename Uniquer> struct Custom : Handle {
  using Handle::Handle;
  using ImplType = Storage<typename Handle::ImplType>;

  static Handle get(MLIRContext *context, const typename ImplType::KeyTy &key) {
    return Uniquer::template getWithTypeID<Custom>(context, idOf(std::get<0>(key)), key);
  }
  static const ImplType *storage(Handle handle) {
    if (!handle || !handle.template hasTrait<IsCustom>()) return nullptr;
    return static_cast<const ImplType *>(handle.getImpl());
  }
  static ArrayRef<Attribute> parameters(Handle handle) {
    return storage(handle) ? storage(handle)->parameters() : ArrayRef<Attribute>();
  }
  static MlirAttribute parameter(Handle handle, int64_t index) {
    ArrayRef<Attribute> all = parameters(handle);
    auto position = static_cast<size_t>(index);
    return position < all.size() ? wrap(all[position]) : MlirAttribute{};
  }

  // MLIR keeps only references to these two, so they must be static.
  static constexpr auto walk = [](Handle handle, function_ref<void(Attribute)> visitAttr,
                                  function_ref<void(Type)> visitType) {
    storage(handle)->walk(visitAttr, visitType);
  };
  static constexpr auto replace = [](Handle handle, ArrayRef<Attribute> attrs,
                                     ArrayRef<Type> types) {
    SmallVector<Attribute> buffer;
    return get(handle.getContext(), storage(handle)->replaced(attrs, types, buffer));
  };
};
using CustomAttr = Custom<Attribute, detail::AttributeUniquer>;
using CustomType = Custom<Type, detail::TypeUniquer>;

struct Typed : TypedAttr::FallbackModel<Typed> {
  Type getType(Attribute attr) const { return CustomAttr::storage(attr)->type(); }
};

// The elements are opaque to MLIR: only the dialect can decode them.
struct Elements : ElementsAttr::FallbackModel<Elements> {
  FailureOr<detail::ElementsAttrIndexer> getValuesImpl(Attribute, TypeID) const {
    return failure();
  }
  bool isSplat(Attribute) const { return false; }
  ShapedType getShapedType(Attribute attr) const {
    return cast<ShapedType>(CustomAttr::storage(attr)->type());
  }
};

struct Encoding : VerifiableTensorEncoding::FallbackModel<Encoding> {
  LogicalResult verifyEncoding(Attribute attr, ArrayRef<int64_t> shape, Type,
                               function_ref<InFlightDiagnostic()> emitError) const {
    qo_error error;
    qo_dims dims = qo_dims_from(shape.data(), static_cast<int64_t>(shape.size()));
    if (qo_attr_row(wrap(attr))->verify_encoding(wrap(attr), dims, &error)) return success();
    return emitError() << Twine(error.message);
  }
};

// The context keeps only a reference to the name.
StringRef qualifiedName(Dialect &dialect, const char *mnemonic) {
  return StringAttr::get(dialect.getContext(), dialect.getNamespace() + "." + mnemonic).getValue();
}

} // namespace

AbstractAttribute describeAttribute(Dialect &dialect, const qo_attr_def &def) {
  detail::AttributeUniquer::registerAttribute<CustomAttr>(dialect.getContext(), idOf(&def));
  detail::InterfaceMap interfaces;
  if (def.is_elements) interfaces.insertModels<Typed, Elements>();
  if (def.verify_encoding) interfaces.insertModels<Encoding>();
  return AbstractAttribute::get(dialect, std::move(interfaces), isCustomTrait, CustomAttr::walk,
                                CustomAttr::replace, idOf(&def),
                                qualifiedName(dialect, def.mnemonic));
}

AbstractType describeType(Dialect &dialect, const qo_type_def &def) {
  detail::TypeUniquer::registerType<CustomType>(dialect.getContext(), idOf(&def));
  return AbstractType::get(dialect, {}, isCustomTrait, CustomType::walk, CustomType::replace,
                           idOf(&def), qualifiedName(dialect, def.mnemonic));
}

const qo_attr_def *writtenRow(Attribute attr) {
  const auto *storage = CustomAttr::storage(attr);
  return storage ? static_cast<const qo_attr_def *>(storage->row()) : nullptr;
}

const qo_type_def *writtenRow(Type type) {
  const auto *storage = CustomType::storage(type);
  return storage ? static_cast<const qo_type_def *>(storage->row()) : nullptr;
}

} // namespace qo

using namespace qo;

MlirAttribute qo_custom_attr(MlirContext context, const qo_attr_def *def,
                             const MlirAttribute *parameters, int64_t count, MlirType type) {
  unwrap(context)->getOrLoadDialect(def->dialect);
  return wrap(CustomAttr::get(unwrap(context),
                              {def, unwrapAll<Attribute>(parameters, count), unwrap(type)}));
}

MlirType qo_custom_type(MlirContext context, const qo_type_def *def,
                        const MlirAttribute *parameters, int64_t count) {
  unwrap(context)->getOrLoadDialect(def->dialect);
  return wrap(CustomType::get(unwrap(context), {def, unwrapAll<Attribute>(parameters, count), {}}));
}

const qo_attr_def *qo_attr_row(MlirAttribute attr) {
  const qo_attr_def *row = writtenRow(unwrap(attr));
  return row && row->spells ? row->spells : row;
}

const qo_type_def *qo_type_row(MlirType type) {
  const qo_type_def *row = writtenRow(unwrap(type));
  return row && row->spells ? row->spells : row;
}

int64_t qo_attr_parameter_count(MlirAttribute attr) {
  return static_cast<int64_t>(CustomAttr::parameters(unwrap(attr)).size());
}

MlirAttribute qo_attr_parameter(MlirAttribute attr, int64_t index) {
  return CustomAttr::parameter(unwrap(attr), index);
}

int64_t qo_type_parameter_count(MlirType type) {
  return static_cast<int64_t>(CustomType::parameters(unwrap(type)).size());
}

MlirAttribute qo_type_parameter(MlirType type, int64_t index) {
  return CustomType::parameter(unwrap(type), index);
}
