// What the files of lib/ir share with each other and with the numerics verifier.
#ifndef QO_LIB_IR_INTERNAL_H
#define QO_LIB_IR_INTERNAL_H

#include "quant-opt/pass.h"

// The message starts with the name of `subject`, unless that is null.
void qo_vdiagnose(MlirDiagnosticSeverity severity, MlirLocation loc, MlirOperation subject,
                  const char *format, va_list arguments);

// An address that stands for a name and a location together, for qo_map.
const void *qo_name_key(const char *name, MlirLocation loc);

typedef struct qo_typed_state {
  const char *type;
  size_t size;
  const void *pointer;
  struct qo_typed_state *next;
} qo_typed_state;

struct qo_builder_internals {
  qo_arena arena;
  qo_workspace *workspace; // NULL until it is needed, like `symbols`.
  qo_symbols *symbols;
  qo_builder *parent;        // In a pattern, the builder that applies it; NULL under -canonicalize.
  const qo_pattern *pattern; // The running one, or NULL.
  MlirOperation root;        // The op that it is tried on.
  const qo_pass_def *pass;   // The running one, or NULL.
  qo_builder *caller;        // That of the pass which runs this one on its thread, or NULL.
  void *bridge_pass;
  qo_typed_state *states;
  bool aborted, has_warned_of_size;
};

// `pass` may be NULL. The caller destroys the builder.
qo_builder *qo_builder_create_for(const qo_pass_def *pass, MlirContext context);
// What a pattern's builder shares with the one that applies it, at any depth; else `b`'s own.
struct qo_builder_internals *qo_builder_shared(qo_builder *b);
// Frees what the builder has gathered, but neither its rewriter nor the struct itself.
void qo_builder_release(qo_builder *b);

// Takes `op`, which is about to be erased, out of the builder's symbol tables.
void qo_symbols_forget(qo_builder *b, MlirOperation op);
// For when the IR has changed behind the builder's back.
void qo_symbols_forget_all(qo_builder *b);

#endif
