// The files beside the dumps that name the layers and give their order.
#include "lib/formats/dump.h"

#include "lib/formats/proto.h"
#include "lib/formats/proto/options.pb-c.h"
#include "lib/support/file.h"

#include <math.h>
#include <string.h>

static bool write_message(qo_run_files *files, const char *folder, const char *name,
                          const ProtobufCMessage *message, qo_error *error) {
  QO_SCRATCH(arena);
  qo_string bytes = qo_proto_encode(&arena, message);
  qo_output *output = qo_output_open_in(files, folder, name, "a layer's description", error);
  return qo_output_fill(output, bytes.text, bytes.length, error);
}

bool qo_layer_facts_write(qo_run_files *files, const char *folder, const Qo__LayerFacts *facts,
                          qo_error *error) {
  return write_message(files, folder, QO_LAYER_FACTS_FILE, &facts->base, error);
}

const Qo__LayerFacts *qo_layer_facts_read(qo_arena *arena, const char *folder, qo_error *error) {
  const char *path = qo_path_in(arena, folder, QO_LAYER_FACTS_FILE);
  if (qo_is_missing(path)) return qo_proto_create(arena, &qo__layer_facts__descriptor);
  const Qo__LayerFacts *facts = qo_proto_read(arena, &qo__layer_facts__descriptor, path, error);
  if (!facts) return NULL;
  bool is_sound = facts->n_weight_minima == facts->n_weight_maxima && isfinite(facts->result_scale);
  for (size_t i = 0; is_sound && i < facts->n_weight_minima; ++i)
    is_sound = isfinite(facts->weight_minima[i]) && isfinite(facts->weight_maxima[i]);
  if (is_sound) return facts;
  qo_fail(error, "'%s' holds malformed ranges", path);
  return NULL;
}

bool qo_quant_unit_write(qo_run_files *files, const char *folder, const char *func_name,
                         const char *node_name, qo_error *error) {
  Qo__QuantizationUnit unit = QO__QUANTIZATION_UNIT__INIT;
  unit.func_name = (char *)func_name;
  unit.node_name = (char *)node_name;
  return write_message(files, folder, QO_QUANT_UNIT_FILE, &unit.base, error);
}

bool qo_quant_unit_read(qo_arena *arena, const char *folder, const char **out_func_name,
                        const char **out_node_name, qo_error *error) {
  *out_func_name = *out_node_name = "";
  const char *path = qo_path_in(arena, folder, QO_QUANT_UNIT_FILE);
  if (qo_is_missing(path)) return true;
  Qo__QuantizationUnit *unit =
      qo_proto_read(arena, &qo__quantization_unit__descriptor, path, error);
  if (!unit) return false;
  *out_func_name = unit->func_name;
  *out_node_name = unit->node_name;
  return true;
}

bool qo_layer_order_write(qo_run_files *files, const char *log_dir, const qo_layer_order *order,
                          qo_error *error) {
  QO_SCRATCH(arena);
  qo_string lines = {0};
  for (int64_t i = 0; i < order->count; ++i) qo_string_printf(&arena, &lines, "%s\n", order->at[i]);
  qo_output *output =
      qo_output_open_in(files, log_dir, QO_LAYER_ORDER_FILE, "the layers' order", error);
  return qo_output_fill(output, lines.text, lines.length, error);
}

bool qo_layer_order_read(qo_arena *arena, const char *log_dir, qo_layer_order *out_order,
                         qo_error *error) {
  *out_order = (qo_layer_order){0};
  const char *path = qo_path_in(arena, log_dir, QO_LAYER_ORDER_FILE);
  if (qo_is_missing(path)) return true;
  qo_file_contents contents;
  if (!qo_file_read(path, &contents, error)) return false;
  if (qo_is_utf16(contents.bytes, contents.size)) {
    qo_file_release(&contents);
    return qo_fail(error, "'%s' is in UTF-16; save it as UTF-8", path);
  }
  char *rest, *text = contents.bytes + qo_byte_order_mark_length(contents.bytes, contents.size);
  for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest))
    QO_PUSH(arena, out_order, qo_arena_printf(arena, "%s", line));
  qo_file_release(&contents);
  return true;
}
