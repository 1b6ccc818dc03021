// Holding back what passes give to qo_print_report. Call these while no pass runs.
#ifndef QO_LIB_IR_REPORT_H
#define QO_LIB_IR_REPORT_H

#include <stdio.h>

void qo_hold_reports(void);
// Writes those that were held. Later ones are printed at once again.
void qo_release_reports(FILE *stream);

#endif
