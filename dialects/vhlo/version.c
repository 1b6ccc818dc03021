#include "dialects/vhlo/version.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define PART_LIMIT QO_VHLO_VERSION(0, 1)
#define PRODUCER_PREFIX "StableHLO_v"

qo_vhlo_version_text qo_vhlo_version_format(qo_vhlo_version version) {
  qo_vhlo_version_text result;
  snprintf(result.text, sizeof result.text, "%" PRId64 ".%" PRId64 ".%" PRId64,
           version / PART_LIMIT / PART_LIMIT, version / PART_LIMIT % PART_LIMIT,
           version % PART_LIMIT);
  return result;
}

static bool parse_version(const char *text, qo_vhlo_version *out_version) {
  *out_version = 0;
  for (int index = 0; index < 3; ++index) {
    if (!isdigit((unsigned char)*text)) return false;
    int64_t part = 0;
    while (isdigit((unsigned char)*text) && part < PART_LIMIT) part = part * 10 + (*text++ - '0');
    if (part >= PART_LIMIT || *text++ != (index < 2 ? '.' : '\0')) return false;
    *out_version = *out_version * PART_LIMIT + part;
  }
  return true;
}

static bool is_too_new(qo_vhlo_version version) { return version >= QO_VHLO_NEWEST + PART_LIMIT; }

bool qo_vhlo_target_parse(const char *text, qo_vhlo_version *out_target, qo_error *error) {
  if (qo_str_eq(text, "current")) {
    *out_target = QO_VHLO_NEWEST;
  } else if (qo_str_eq(text, "minimum")) {
    *out_target = QO_VHLO_OLDEST;
  } else if (!parse_version(text, out_target)) {
    return qo_fail(error, "'%s' is no StableHLO version; write one like 1.8.0, current or minimum",
                   text);
  }
  if (*out_target >= QO_VHLO_OLDEST && !is_too_new(*out_target)) return true;
  return qo_fail(error, "cannot write StableHLO %s; choose a version from %s to %s", text,
                 qo_vhlo_version_format(QO_VHLO_OLDEST).text,
                 qo_vhlo_version_format(QO_VHLO_NEWEST).text);
}

const char *qo_vhlo_producer(qo_arena *arena, qo_vhlo_version target) {
  return qo_arena_printf(arena, PRODUCER_PREFIX "%s", qo_vhlo_version_format(target).text);
}

int64_t qo_vhlo_bytecode_version(qo_vhlo_version target) {
  if (target >= QO_VHLO_VERSION(0, 15)) return 6; // The first with properties.
  if (target >= QO_VHLO_VERSION(0, 14)) return 4;
  if (target >= QO_VHLO_VERSION(0, 12)) return 3;
  return target >= QO_VHLO_VERSION(0, 10) ? 1 : 0;
}

// Bytecode starts with four magic bytes, its version in one byte, and the producer up to a NUL.
bool qo_vhlo_artifact_version(MlirStringRef bytes, qo_vhlo_version *out_version) {
  const size_t start = 5;
  if (bytes.length <= start || memcmp(bytes.data, "ML\xEFR", 4) != 0) return false;
  const char *producer = bytes.data + start;
  return memchr(producer, '\0', bytes.length - start) &&
         qo_str_starts_with(producer, PRODUCER_PREFIX) &&
         parse_version(producer + strlen(PRODUCER_PREFIX), out_version);
}

const char *qo_vhlo_too_new_advice(qo_arena *arena) {
  qo_vhlo_version_text newest = qo_vhlo_version_format(QO_VHLO_NEWEST);
  return qo_arena_printf(
      arena,
      "the newest StableHLO that quant-opt knows is %s; export for that version, with "
      "stablehlo.serialize_portable_artifact(module, \"%s\") in Python or with "
      "stablehlo-translate --serialize --target=%s",
      newest.text, newest.text, newest.text);
}

bool qo_vhlo_check_header(MlirStringRef bytes, qo_error *error) {
  qo_vhlo_version version;
  if (!qo_vhlo_artifact_version(bytes, &version)) return true;
  if (version < QO_VHLO_OLDEST)
    return qo_fail(error, "the artifact is of StableHLO %s, but portable artifacts start at %s",
                   qo_vhlo_version_format(version).text,
                   qo_vhlo_version_format(QO_VHLO_OLDEST).text);
  if (!is_too_new(version)) return true;
  QO_SCRATCH(arena);
  qo_fail(error, "the artifact is of StableHLO %s, but %s", qo_vhlo_version_format(version).text,
          qo_vhlo_too_new_advice(&arena));
  return false;
}
