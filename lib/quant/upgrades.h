// Trading cost for noise over many independent choices, such as the precision of each layer.
#ifndef QO_LIB_QUANT_UPGRADES_H
#define QO_LIB_QUANT_UPGRADES_H

#include "quant-opt/support.h"

typedef struct {
  double cost, noise;
} qo_offer;

// `item` goes on to `option`, after which all items together have `total`.
typedef struct {
  int64_t item, option;
  qo_offer total;
} qo_upgrade;

typedef struct {
  int64_t *first; // For each item, its cheapest option.
  qo_offer total; // Of those.
  QO_LIST(qo_upgrade) upgrades;
} qo_upgrade_plan;

// `offers` is [items, options]. The upgrades come in the order of the most noise removed for their
// cost, and end with each item at its least noise. After any number of them, no other choice has
// less noise for that cost. All is in `arena`.
qo_upgrade_plan qo_plan_upgrades(qo_arena *arena, const qo_offer *offers, int64_t items,
                                 int64_t options);

#endif
