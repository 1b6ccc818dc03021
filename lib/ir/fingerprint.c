#include "lib/ir/fingerprint.h"

#include "lib/bridge/bridge.h"
#include "lib/support/hash.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  qo_arena arena;
  const char *const *observers;
  qo_hash *hash;
  qo_map numbers; // Of values, in the order in which they first appear.
  int64_t value_count;
  qo_string text;
} hasher;

static void add_value(hasher *h, MlirValue value) {
  int64_t *number = qo_map_get(&h->numbers, value.ptr);
  if (!number) {
    number = QO_NEW(&h->arena, int64_t, 1);
    *number = h->value_count++;
    qo_map_set(&h->arena, &h->numbers, value.ptr, number);
    qo_hash_add_text(h->hash, qo_type_text(qo_type(value)));
  }
  qo_hash_add_number(h->hash, *number);
}

static void append_piece(MlirStringRef piece, void *user) {
  hasher *h = user;
  qo_string_append(&h->arena, &h->text, piece.data, piece.length);
}

// Null for an attribute that is better printed. Printing weights would be slow, and elide some.
static MlirStringRef raw_bytes(MlirAttribute attr) {
  if (mlirAttributeIsAString(attr)) return mlirStringAttrGetValue(attr);
  if (mlirAttributeIsADenseResourceElements(attr)) return qo_bridge_resource_bytes(attr);
  if (!mlirAttributeIsADenseIntElements(attr) && !mlirAttributeIsADenseFPElements(attr))
    return (MlirStringRef){0};
  MlirType type = mlirAttributeGetType(attr), element = qo_element_type(type);
  int64_t bits = qo_bit_width(element);
  if (bits != 8 && bits != 16 && bits != 32 && bits != 64) return (MlirStringRef){0};
  int64_t count = mlirDenseElementsAttrIsSplat(attr) ? 1 : mlirElementsAttrGetNumElements(attr);
  return (MlirStringRef){mlirDenseElementsAttrGetRawData(attr), (size_t)(count * (bits / 8))};
}

static int compare_names(const void *a, const void *b) {
  return strcmp(((const qo_named_attr *)a)->name, ((const qo_named_attr *)b)->name);
}

static void add_attrs(hasher *h, MlirOperation op) {
  qo_attrs attrs = qo_op_attrs(&h->arena, op);
  if (attrs.count) qsort((void *)attrs.at, (size_t)attrs.count, sizeof *attrs.at, compare_names);
  qo_hash_add_number(h->hash, attrs.count);
  for (int64_t i = 0; i < attrs.count; ++i) {
    qo_hash_add_text(h->hash, attrs.at[i].name);
    MlirStringRef bytes = raw_bytes(attrs.at[i].value);
    if (!bytes.data) {
      h->text.length = 0;
      mlirAttributePrint(attrs.at[i].value, append_piece, h);
      bytes = (MlirStringRef){h->text.text, h->text.length};
    }
    qo_hash_add(h->hash, bytes.data, bytes.length);
  }
}

static void add_regions(hasher *h, MlirOperation op);

static void add_op(hasher *h, MlirOperation op) {
  if (qo_str_index(qo_name(op), h->observers) >= 0) {
    if (qo_operand_count(op) && qo_result_count(op))
      qo_map_set(&h->arena, &h->numbers, qo_result(op, 0).ptr,
                 qo_map_get(&h->numbers, qo_operand(op, 0).ptr));
    return;
  }
  qo_hash_add_text(h->hash, qo_name(op));
  qo_hash_add_number(h->hash, qo_operand_count(op));
  for (int64_t i = 0; i < qo_operand_count(op); ++i) add_value(h, qo_operand(op, i));
  for (int64_t i = 0; i < qo_result_count(op); ++i) add_value(h, qo_result(op, i));
  add_attrs(h, op);
  add_regions(h, op);
}

static void add_regions(hasher *h, MlirOperation op) {
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i)
    for (MlirBlock block = qo_block(op, i); !QO_IS_NULL(block);
         block = mlirBlockGetNextInRegion(block)) {
      qo_hash_add_text(h->hash, "{");
      for (int64_t k = 0; k < mlirBlockGetNumArguments(block); ++k)
        add_value(h, qo_argument(block, k));
      QO_FOR_EACH_OP(inner, block) add_op(h, inner);
      qo_hash_add_text(h->hash, "}");
    }
}

const char *qo_module_fingerprint(qo_arena *arena, MlirOperation module,
                                  const char *const *observers) {
  hasher h = {.observers = observers};
  h.hash = qo_hash_create(&h.arena);
  add_regions(&h, module);
  const char *digits = qo_hash_digits(arena, h.hash);
  qo_arena_clear(&h.arena);
  return digits;
}
