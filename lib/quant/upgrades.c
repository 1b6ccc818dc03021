#include "lib/quant/upgrades.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
  qo_upgrade upgrade; // With the change in place of the total.
  double worth;
  int64_t position;
} step;

static int best_first(const void *a, const void *b) {
  const step *x = a, *y = b;
  return x->worth != y->worth ? QO_COMPARE(y->worth, x->worth)
                              : QO_COMPARE(x->position, y->position);
}

static int64_t cheapest(const qo_offer *offers, int64_t count) {
  int64_t best = 0;
  for (int64_t i = 1; i < count; ++i)
    if (offers[i].cost < offers[best].cost ||
        (offers[i].cost == offers[best].cost && offers[i].noise < offers[best].noise))
      best = i;
  return best;
}

// The next corner of the lower convex hull. Its option is -1 past the last.
static step next_step(const qo_offer *offers, int64_t count, int64_t from) {
  step best = {{.option = -1}, .worth = -1};
  for (int64_t i = 0; i < count; ++i) {
    qo_offer change = {offers[i].cost - offers[from].cost, offers[i].noise - offers[from].noise};
    double worth = change.cost > 0 ? -change.noise / change.cost : INFINITY;
    if (change.noise < 0 && worth > best.worth)
      best = (step){{.option = i, .total = change}, worth};
  }
  return best;
}

qo_upgrade_plan qo_plan_upgrades(qo_arena *arena, const qo_offer *offers, int64_t items,
                                 int64_t options) {
  qo_upgrade_plan plan = {QO_NEW(arena, int64_t, items)};
  QO_LIST(step) steps = {0};
  for (int64_t item = 0; item < items; ++item) {
    const qo_offer *own = &offers[item * options];
    int64_t option = plan.first[item] = cheapest(own, options);
    plan.total =
        (qo_offer){plan.total.cost + own[option].cost, plan.total.noise + own[option].noise};
    double worth = INFINITY;
    for (step s; (s = next_step(own, options, option)).upgrade.option >= 0;
         option = s.upgrade.option) {
      s.upgrade.item = item;
      s.position = steps.count;
      s.worth = worth = fmin(worth, s.worth); // So that rounding cannot swap an item's steps.
      QO_PUSH(arena, &steps, s);
    }
  }
  if (steps.at) qsort(steps.at, (size_t)steps.count, sizeof(step), best_first);
  qo_offer total = plan.total;
  for (int64_t i = 0; i < steps.count; ++i) {
    qo_upgrade upgrade = steps.at[i].upgrade;
    upgrade.total = total =
        (qo_offer){total.cost + upgrade.total.cost, fmax(total.noise + upgrade.total.noise, 0)};
    QO_PUSH(arena, &plan.upgrades, upgrade);
  }
  return plan;
}
