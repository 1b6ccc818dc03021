// Defining formats of model files. MLIR's own text and bytecode are what no format claims.
#ifndef QO_FORMAT_H
#define QO_FORMAT_H

#include "quant-opt/builder.h"

#include <stdio.h>

QO_BEGIN_C

// A file or a folder that is to be read. All of it is borrowed for the call.
typedef struct {
  const char *name; // For messages: the path, or "<stdin>".
  const char *path; // NULL for standard input and for memory, which have nothing beside them.
  bool is_folder;
  MlirStringRef bytes; // Aligned as by malloc, with a NUL after them. Empty for a folder.
} qo_model_file;

// Hooks that give false have reported an error. Their builder's location names the file that is
// read, or is that of the module that is written.
typedef struct {
  const char *name;        // For --emit.
  const char *title;       // As a sentence names a file of it: "a SavedModel".
  const char *description; // Markdown, for the reference.
  const char *suffix;      // Such as ".pb". It only explains a file that is empty or cut short.
  // Choices for reading, which every tool takes and `read` finds in qo_flags. Formats may share
  // one.
  const qo_option_def *flags;
  const char *const *dialects; // Loaded before `read` and `write`.

  // Judges by the first bytes alone, so that a damaged file reaches `read`, which says what is
  // wrong.
  bool (*detect)(const qo_model_file *file);
  // Fills the empty `module`, where the builder inserts. It is verified afterwards.
  bool (*read)(qo_builder *b, const qo_model_file *file, MlirOperation module);
  const char *passes_after_reading; // Listed as within builtin.module(...).

  // Run between the user's passes and the writing.
  const char *passes_before_writing;
  // At most one of these. They may change `module`. The first need not check its writes. `role`
  // names the folder in an error about the files of the run.
  bool (*write)(qo_builder *b, MlirOperation module, FILE *stream);
  bool (*write_folder)(qo_builder *b, MlirOperation module, const char *path, const char *role);
} qo_format_def;

// `def` must be static. Call it before any context is made.
void qo_register_format(const qo_format_def *def);

// What --emit names, for a pass that fits its result to the target. NULL for MLIR.
const qo_format_def *qo_emitted_format(MlirContext context);

QO_END_C
#endif
