// Reading and building FlatBuffers by field numbers, so that a schema is a table of C constants.
#ifndef QO_LIB_BRIDGE_FLATBUFFERS_TABLES_H
#define QO_LIB_BRIDGE_FLATBUFFERS_TABLES_H

#include "quant-opt/support.h"

QO_BEGIN_C

// All offsets lie within this many bytes.
#define QO_FLAT_MAX_SIZE (((size_t)1 << 31) - 2)

typedef enum {
  QO_FLAT_BOOL,
  QO_FLAT_I8,
  QO_FLAT_U8,
  QO_FLAT_U16,
  QO_FLAT_I32,
  QO_FLAT_U32,
  QO_FLAT_I64,
  QO_FLAT_F32,
  QO_FLAT_STRING,
  QO_FLAT_TABLE,
} qo_flat_type;

typedef struct {
  int64_t id;        // Its position in the schema. A union counts twice: its tag, and its table.
  qo_flat_type type; // For a vector, that of the elements.
  int64_t fallback;  // What an absent integer stands for.
} qo_flat_field;

//===--- Reading ------------------------------------------------------------------------------===//

// Each part goes through the verifier as it is read. One that fails reads as absent and marks the
// reader as damaged, so a caller needs to check only before it trusts what it has read.
typedef struct qo_flat_reader qo_flat_reader;

typedef struct {
  qo_flat_reader *reader;
  const uint8_t *at; // NULL if it is absent, and then so are its fields.
} qo_flat_table;

typedef struct {
  qo_flat_reader *reader;
  qo_flat_type type;
  const uint8_t *at; // NULL if it is absent.
  int64_t count;
} qo_flat_vector;

// Borrows the bytes, which are aligned for any type, and so do all that is read from them.
qo_flat_reader *qo_flat_reader_create(const void *bytes, size_t size);
void qo_flat_reader_destroy(qo_flat_reader *reader);
bool qo_flat_is_damaged(const qo_flat_reader *reader);
// Parts can be shared, so this can be many times the size: a caller's work grows with it.
int64_t qo_flat_bytes_read(const qo_flat_reader *reader);

qo_flat_table qo_flat_root(qo_flat_reader *reader);
int64_t qo_flat_int(qo_flat_table table, qo_flat_field field);
double qo_flat_float(qo_flat_table table, qo_flat_field field);
// Empty if it is absent.
const char *qo_flat_string(qo_flat_table table, qo_flat_field field);
qo_flat_table qo_flat_child(qo_flat_table table, qo_flat_field field);
qo_flat_vector qo_flat_items(qo_flat_table table, qo_flat_field field);

// An index out of range gives 0, or an absent table.
int64_t qo_flat_int_at(qo_flat_vector vector, int64_t index);
double qo_flat_float_at(qo_flat_vector vector, int64_t index);
qo_flat_table qo_flat_table_at(qo_flat_vector vector, int64_t index);

//===--- Building -----------------------------------------------------------------------------===//

// Parts are added before the table that holds them.
typedef struct qo_flat_builder qo_flat_builder;

typedef struct {
  uint32_t offset; // 0 for none.
} qo_flat_part;

// One of the three values is set. A field at its fallback is left out.
typedef struct {
  qo_flat_field field;
  int64_t integer;
  double number;
  qo_flat_part part;
} qo_flat_entry;
#define QO_FLAT_ADD_TABLE(builder, ...)                                                            \
  qo_flat_add_table(builder, (qo_flat_entry[]){__VA_ARGS__},                                       \
                    (int64_t)(sizeof((qo_flat_entry[]){__VA_ARGS__}) / sizeof(qo_flat_entry)))

qo_flat_builder *qo_flat_builder_create(void);
void qo_flat_builder_destroy(qo_flat_builder *builder);

qo_flat_part qo_flat_add_string(qo_flat_builder *builder, const char *text);
// Aligned to 16 bytes.
qo_flat_part qo_flat_add_bytes(qo_flat_builder *builder, const void *bytes, size_t size);
// `type` is QO_FLAT_I32 or QO_FLAT_I64.
qo_flat_part qo_flat_add_ints(qo_flat_builder *builder, qo_flat_type type, const int64_t *values,
                              int64_t count);
qo_flat_part qo_flat_add_floats(qo_flat_builder *builder, const double *values, int64_t count);
qo_flat_part qo_flat_add_parts(qo_flat_builder *builder, const qo_flat_part *parts, int64_t count);
qo_flat_part qo_flat_add_table(qo_flat_builder *builder, const qo_flat_entry *entries,
                               int64_t count);
// The whole buffer, which the builder owns. NULL if it would have outgrown QO_FLAT_MAX_SIZE.
const void *qo_flat_finish(qo_flat_builder *builder, qo_flat_part root, const char *identifier,
                           size_t *out_size);

QO_END_C
#endif
