// A dialect's own encoding in MLIR's bytecode, for formats that others define.
#ifndef QO_BYTECODE_H
#define QO_BYTECODE_H

#include "quant-opt/rows.h"

QO_BEGIN_C

typedef struct qo_bytecode_reader qo_bytecode_reader;
typedef struct qo_bytecode_writer qo_bytecode_writer;

// A dialect with a codec also stores properties by position: one attribute for each that the row
// lists, in the row's order, and none that it does not list.
struct qo_bytecode_codec {
  // Null after an error.
  MlirAttribute (*read_attr)(qo_bytecode_reader *reader);
  MlirType (*read_type)(qo_bytecode_reader *reader);
  // False, with nothing written, to store it as text.
  bool (*write_attr)(qo_bytecode_writer *writer, MlirAttribute attr);
  bool (*write_type)(qo_bytecode_writer *writer, MlirType type);
  // May be NULL. Sees every file of bytecode before MLIR does, to refuse it by its producer.
  bool (*check_header)(MlirStringRef bytes, qo_error *error);
};

// A reader that returns false has reported an error. Bytes last until the hook returns.
MlirContext qo_reader_context(qo_bytecode_reader *reader);
bool qo_read_error(qo_bytecode_reader *reader, const char *format, ...) QO_PRINTF(2);
bool qo_read_varint(qo_bytecode_reader *reader, uint64_t *out_value);
bool qo_read_signed_varint(qo_bytecode_reader *reader, int64_t *out_value);
// The bit pattern of an integer or a float that is `width` bits wide, at most 64.
bool qo_read_bits(qo_bytecode_reader *reader, int64_t width, uint64_t *out_bits);
bool qo_read_string(qo_bytecode_reader *reader, MlirStringRef *out_bytes);
bool qo_read_blob(qo_bytecode_reader *reader, MlirStringRef *out_bytes);
bool qo_read_attr(qo_bytecode_reader *reader, MlirAttribute *out_attr);
bool qo_read_optional_attr(qo_bytecode_reader *reader, MlirAttribute *out_attr);
bool qo_read_type(qo_bytecode_reader *reader, MlirType *out_type);

// Bytes are borrowed until the whole module is written, so they should belong to the context.
void qo_write_varint(qo_bytecode_writer *writer, uint64_t value);
void qo_write_signed_varint(qo_bytecode_writer *writer, int64_t value);
void qo_write_bits(qo_bytecode_writer *writer, int64_t width, uint64_t bits);
void qo_write_string(qo_bytecode_writer *writer, MlirStringRef bytes);
void qo_write_blob(qo_bytecode_writer *writer, MlirStringRef bytes);
void qo_write_attr(qo_bytecode_writer *writer, MlirAttribute attr);
void qo_write_optional_attr(qo_bytecode_writer *writer, MlirAttribute attr);
void qo_write_type(qo_bytecode_writer *writer, MlirType type);

// Writes `op` as bytecode of that version, with `producer` in its header, into a string that
// belongs to `arena`. Reports an error at the op when it cannot.
bool qo_bytecode_write(qo_arena *arena, MlirOperation op, int64_t version, const char *producer,
                       qo_string *out_bytes);

QO_END_C
#endif
