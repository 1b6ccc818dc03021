// Writes .npy files.
#include "lib/formats/npy.h"

#include "lib/formats/npy_header.h"
#include "lib/tensor/dtype.h"
#include "quant-opt/kernels.h"

#include <inttypes.h>

bool qo_npy_append(qo_workspace *ws, qo_npy_writer *writer, qo_tensor *sample, qo_error *error) {
  const char *path = qo_output_path(writer->output);
  if (sample->dtype == QO_TUPLE) return qo_fail(error, "cannot write a tuple to '%s'", path);
  qo_tensor_text type = qo_tensor_format_type(sample);
  if (writer->appended && !qo_str_eq(type.text, writer->sample_type.text))
    return qo_fail(error, "cannot write '%s': sample %" PRId64 " is %s, but sample 0 is %s", path,
                   writer->appended, type.text, writer->sample_type.text);
  bool numpy_lacks_it = sample->dtype == QO_BF16 || qo_dtype_is_minifloat(sample->dtype);
  sample = qo_compute(ws, numpy_lacks_it ? qo_convert(ws, sample, QO_F32) : sample);
  if (!sample) return qo_fail(error, "cannot write '%s': %s", path, qo_workspace_error(ws));

  FILE *stream = qo_output_stream(writer->output);
  if (writer->appended++ == 0) {
    qo_dims outer = writer->sample_count < 0 ? QO_NO_DIMS : QO_DIMS(writer->sample_count);
    qo_npy_header_write(stream, sample->dtype, qo_dims_concat(outer, sample->shape));
    writer->sample_type = type;
  }
  if (sample->count) fwrite(qo_tensor_data(sample), 1, (size_t)qo_tensor_bytes(sample), stream);
  return qo_output_check(writer->output, error);
}

bool qo_npy_finish(qo_npy_writer *writer, qo_error *error) {
  int64_t promised = QO_MAX(writer->sample_count, 1);
  if (writer->appended == promised) return qo_output_close(writer->output, error);
  return qo_fail(error, "cannot write '%s': it has %" PRId64 " of %" PRId64 " samples",
                 qo_output_path(writer->output), writer->appended, promised);
}
