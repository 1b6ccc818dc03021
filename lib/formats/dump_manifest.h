// manifest.pbtxt in a log directory: which of its files the last run wrote, and on which inputs.
#ifndef QO_LIB_FORMATS_DUMP_MANIFEST_H
#define QO_LIB_FORMATS_DUMP_MANIFEST_H

#include "lib/formats/proto/origin.pb-c.h"
#include "lib/support/run_files.h"

#define QO_DUMP_MANIFEST_FILE "manifest.pbtxt"

// Without that file, it has no runs. NULL on failure.
Qo__DumpManifest *qo_dump_manifest_read(qo_arena *arena, const char *log_dir, qo_error *error);
// The run that wrote a file, or for a NULL `file` anything in the folder. NULL if none did.
const Qo__DumpRun *qo_dump_manifest_find(const Qo__DumpManifest *manifest, const char *folder,
                                         const char *file);

// Has `run`, whose dumps are outputs of `files`, take the place of the runs before it: deletes what
// those listed, and writes the manifest and the order of the layers. The other half of whole_model
// stays. `run->folders` are in the order of execution. The caller holds the directory's lock.
bool qo_dump_manifest_replace(qo_run_files *files, const char *log_dir, Qo__DumpRun *run,
                              qo_error *error);

#endif
