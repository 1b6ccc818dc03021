// A model is exported as one GraphDef, which is made from @main. These keep that function's
// signature and its graph in step.
#ifndef QO_PASSES_SAVED_MODEL_MAIN_FUNCTION_H
#define QO_PASSES_SAVED_MODEL_MAIN_FUNCTION_H

#include "quant-opt/func.h"

// Names the graph's tensors that a function's arguments and results stand for:
// {inputs = "x:0,y:0", outputs = "sum:0"}
#define QO_ENTRY_FUNCTION "tf.entry_function"

// Null, with an error reported, if the module has no @main.
MlirOperation qo_require_main(qo_builder *b, MlirOperation module);
// The names in the `inputs` or the `outputs` of QO_ENTRY_FUNCTION.
typedef QO_LIST(const char *) qo_tensor_names;
qo_tensor_names qo_entry_names(qo_arena *arena, MlirOperation func, const char *list);
// "x:0,y:0"
MlirAttribute qo_entry_names_attr(qo_builder *b, qo_tensor_names names);
// Names a new argument in the `inputs`, if the function has QO_ENTRY_FUNCTION.
void qo_add_entry_input(qo_builder *b, MlirValue argument, const char *name);
// The argument that has the same index path or bound input as the dictionary `attrs`, or null.
MlirValue qo_exported_argument_with(MlirOperation func, MlirAttribute attrs);
// Adds an argument with `attrs` as the last one, except that bound inputs stay behind the others.
MlirValue qo_add_exported_argument(qo_builder *b, MlirOperation func, MlirType type,
                                   MlirLocation loc, qo_attrs attrs);
// ["name"], as index paths and exported names are written.
MlirAttribute qo_name_list_attr(MlirContext context, const char *name);

// Appends copies of the nodes of `source` to `graph`, and returns the copies of what `source`
// fetches. New ops then go behind them.
qo_values qo_append_graph(qo_builder *b, MlirOperation graph, MlirOperation source,
                          qo_mapping *mapping);
// Has the graph wait for `node`.
void qo_fetch_control(qo_builder *b, MlirOperation graph, MlirOperation node);

#endif
