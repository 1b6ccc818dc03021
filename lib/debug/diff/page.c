// The report as one web page: page.html, with its style, its data and its script put in.
#include "lib/debug/diff/report.h"

#include <stdlib.h>

static const unsigned char MARKUP[] = {
#include "lib/debug/diff/page.html.inc"
};
static const unsigned char STYLE[] = {
#include "lib/debug/diff/page.css.inc"
};
static const unsigned char SCRIPT[] = {
#include "lib/debug/diff/page.js.inc"
};

// Without a '<', no name can close the script element or open a comment in it.
static void write_inert(const char *json, FILE *stream) {
  for (; *json; ++json) {
    if (*json == '<')
      fputs("\\u003C", stream);
    else
      fputc_unlocked(*json, stream);
  }
}

bool qo_diff_write_page(const qo_diff_report *report, const char *path, qo_error *error) {
  char *json = qo_diff_json(report, true);
  if (!json) return qo_fail(error, "out of memory");
  qo_output *output = qo_output_open(report->files, path, "the page", error);
  if (output) {
    FILE *stream = qo_output_stream(output);
    fprintf(stream, "%s<style>\n%s</style>\n<script id=\"data\" type=\"application/json\">",
            (const char *)MARKUP, (const char *)STYLE);
    write_inert(json, stream);
    fprintf(stream, "</script>\n<script>\n%s</script>\n", (const char *)SCRIPT);
  }
  free(json);
  return output && qo_output_close(output, error);
}
