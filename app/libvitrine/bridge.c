#include "bridge.h"

#include <stdio.h>

static _Thread_local char last_error[512];

const char *vitrine_error(void) { return last_error; }

void keep_error(const char *text, size_t length) { snprintf(last_error, sizeof last_error, "%.*s", (int)length, text); }

void call_broadcast(vitrine_broadcast broadcast, double *values, int count, void *context) { broadcast(values, count, context); }
