// The dialects, passes, flags and plugins that have been registered, in that order.
#ifndef QO_LIB_IR_REGISTRY_H
#define QO_LIB_IR_REGISTRY_H

#include "lib/bridge/bridge.h"
#include "quant-opt/pass.h"

// Gives the watch that the flags of `context` ask for, or NULL. False after reporting that they are
// wrong.
typedef bool qo_watch_maker(MlirContext context, qo_pass_watch **out_watch);
// Before anything is registered.
void qo_connect_bridge(qo_watch_maker *make_watch);
qo_watch_maker qo_make_watch;

void qo_register_mlir_passes(void);

// MLIR builds each pass that it is offered, which takes longer than a small test. After this call,
// passes are offered only by the next three, of which the bridge calls the last.
void qo_defer_passes(void);
void qo_offer_pass(const qo_pass_def *def); // Accepts NULL.
void qo_offer_all_passes(void);
// Offers all passes under their aliases too. May be called on any thread.
void qo_prepare_pipelines(void);

// Loading dialects is most of a short run, so a pass can name the families of dialects whose ops it
// makes, one bit each. A dialect of no family is loaded for every pass, and the parser loads those
// of the input.
#define QO_EVERY_FAMILY UINT32_MAX
void qo_register_dialect_of(uint32_t family, const qo_dialect_def *def);
void qo_register_pass_making(uint32_t families, const qo_pass_def *def);
// Loads what `pass` needs, or what any pass could if that is NULL.
void qo_load_needed_dialects(MlirContext context, const qo_pass_def *pass);

// Loads those that `is_demanded` asks for under the flags of `context`.
void qo_load_demanded_dialects(MlirContext context);

// `path` is as the user gave it, and must be static.
void qo_register_plugin(const char *path);
// Every registered flag, at its default.
const qo_options *qo_default_flags(void);

// The row of that name, or NULL. It searches all dialects.
const qo_op_def *qo_registered_op(const char *name);
// NULL unless `row`, which may be NULL, lists that attribute.
const qo_inherent_def *qo_row_attr(const qo_op_def *row, const char *name);
// NULL past the end.
const char *qo_registered_plugin(int64_t index);
const qo_dialect_def *qo_registered_dialect(int64_t index);
const qo_pass_def *qo_registered_pass(int64_t index);
// Among the foreign dialects or among the others, loaded or not. NULL if none has that op.
const qo_op_def *qo_find_row(const char *name, bool is_foreign);

#endif
