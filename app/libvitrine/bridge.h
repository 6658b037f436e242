/* What Go needs of bridge.c. */
#include "vitrine.h"

struct vitrine {
    uintptr_t handle;
};

#pragma GCC visibility push(hidden)
void keep_error(const char *text, size_t length);
void call_broadcast(vitrine_broadcast broadcast, double *values, int count, void *context);
#pragma GCC visibility pop
