// A converter fuses a convolution with its bias and activation, and a quantizer spreads one op over
// many. Either way the value is that of the last op with the name, so each tensor of the second
// model claims the last of the first that shares a name with it, and the last claim wins.
#include "lib/debug/diff/matching.h"

#include <inttypes.h>
#include <string.h>

typedef QO_LIST(MlirLocation) loc_list;

// The names within a location, each with its call stack; or else its position in a text.
static void find_origins(qo_arena *arena, qo_map *seen, MlirLocation loc, loc_list *origins) {
  if (qo_map_get(seen, loc.ptr)) return;
  qo_map_set(arena, seen, loc.ptr, seen);
  qo_locs parts = qo_fused_locs(arena, loc);
  for (int64_t i = 0; i < parts.count; ++i) find_origins(arena, seen, parts.at[i], origins);
  if (mlirLocationIsACallSite(loc)) {
    find_origins(arena, seen, mlirLocationCallSiteGetCallee(loc), origins);
  } else if (mlirLocationIsAFileLineColRange(loc) ||
             (mlirLocationIsAName(loc) && qo_loc_name(loc))) {
    QO_PUSH(arena, origins, loc);
  }
}

// A .tflite tensor lists all ops that were fused into it, the last one first, and among them those
// that merely shared a constant with it. TensorFlow's importer adds "@function".
static const char *short_name(qo_arena *arena, const char *name) {
  return qo_arena_copy(arena, name, strcspn(name, ";@"));
}

static const void *key_of(qo_arena *arena, MlirLocation origin, int64_t result_number) {
  const char *number = qo_arena_printf(arena, "%" PRId64, result_number);
  return mlirLocationNameGet(mlirLocationGetContext(origin), qo_ref(number), origin).ptr;
}

// The positions of the tensors that have one key.
typedef struct {
  QO_LIST(int64_t) sides[QO_SIDES];
} group;

typedef struct {
  QO_LIST(group *) all;
  qo_map by_key;
} grouping;

static void add_to_group(qo_arena *arena, grouping *groups, const void *key, int side,
                         int64_t position) {
  group *g = qo_map_get(&groups->by_key, key);
  if (!g) {
    g = QO_NEW(arena, group, 1);
    qo_map_set(arena, &groups->by_key, key, g);
    QO_PUSH(arena, &groups->all, g);
  }
  int64_t count = g->sides[side].count;
  if (!count || g->sides[side].at[count - 1] != position) QO_PUSH(arena, &g->sides[side], position);
}

static bool is_in_both(const grouping *groups, const void *key) {
  const group *g = qo_map_get(&groups->by_key, key);
  return g && g->sides[QO_EXPECTED].count && g->sides[QO_ACTUAL].count;
}

// Without `exact`, by whole origins, since names repeat. With it, by the bare names of those
// origins that it has not found in both models.
static grouping group_tensors(qo_arena *arena, const qo_model_tensors sides[QO_SIDES],
                              const grouping *exact) {
  grouping groups = {0};
  for (int side = 0; side < QO_SIDES; ++side) {
    for (int64_t i = 0; i < sides[side].count; ++i) {
      const qo_model_tensor *tensor = sides[side].at[i];
      loc_list origins = {0};
      find_origins(arena, &(qo_map){0}, tensor->loc, &origins);
      for (int64_t k = 0; k < origins.count; ++k) {
        MlirLocation origin = origins.at[k];
        const char *name = qo_loc_name(origin);
        if (exact && (!name || is_in_both(exact, key_of(arena, origin, tensor->result_number))))
          continue;
        if (exact) origin = qo_name_loc(mlirLocationGetContext(origin), short_name(arena, name));
        add_to_group(arena, &groups, key_of(arena, origin, tensor->result_number), side, i);
      }
    }
  }
  return groups;
}

// A key that both models have equally often pairs up in order.
static void add_claims(const grouping *groups, int64_t *claims) {
  for (int64_t i = 0; i < groups->all.count; ++i) {
    const group *g = groups->all.at[i];
    int64_t expected = g->sides[QO_EXPECTED].count, actual = g->sides[QO_ACTUAL].count;
    for (int64_t k = 0; expected && k < actual; ++k) {
      int64_t *claim = &claims[g->sides[QO_ACTUAL].at[k]];
      *claim = QO_MAX(*claim, g->sides[QO_EXPECTED].at[expected == actual ? k : expected - 1]);
    }
  }
}

// For each actual tensor, the position of the expected one that it claims, or -1.
static const int64_t *find_claims(qo_arena *arena, const qo_model_tensors sides[QO_SIDES]) {
  int64_t *claims = QO_NEW(arena, int64_t, sides[QO_ACTUAL].count);
  for (int64_t i = 0; i < sides[QO_ACTUAL].count; ++i) claims[i] = -1;
  grouping exact = group_tensors(arena, sides, NULL), by_name = group_tensors(arena, sides, &exact);
  add_claims(&exact, claims);
  add_claims(&by_name, claims);
  return claims;
}

bool qo_can_be_compared(const qo_model_tensor *a, const qo_model_tensor *b) {
  return a->is_real == b->is_real && qo_diff_shapes_agree(a->shape, b->shape);
}

void qo_match_tensors(qo_arena *arena, const qo_model_tensors sides[QO_SIDES]) {
  const int64_t *claims = find_claims(arena, sides);
  bool *is_claimed = QO_NEW(arena, bool, sides[QO_EXPECTED].count);
  for (int64_t i = sides[QO_ACTUAL].count - 1; i >= 0; --i) {
    int64_t claim = claims[i];
    if (claim < 0 || is_claimed[claim]) continue;
    // Even by bare integers, since the ops before those are steps of the arithmetic.
    is_claimed[claim] = true;
    qo_model_tensor *expected = sides[QO_EXPECTED].at[claim], *actual = sides[QO_ACTUAL].at[i];
    if (!qo_can_be_compared(expected, actual)) continue;
    expected->partner = actual;
    actual->partner = expected;
  }
}

const char *qo_tensor_label(qo_arena *arena, const qo_model_tensor *tensor) {
  loc_list origins = {0};
  find_origins(arena, &(qo_map){0}, tensor->loc, &origins);
  if (!origins.at) return NULL;
  const char *name = qo_loc_name(tensor->loc);
  name = name ? short_name(arena, name) : qo_loc_text(origins.at[0]);
  return tensor->result_number ? qo_arena_printf(arena, "%s:%" PRId64, name, tensor->result_number)
                               : name;
}
