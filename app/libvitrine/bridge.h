/* What Go cannot say in C, or do without it. */
#include "vitrine.h"

typedef const char const_char;
typedef const vitrine_particles const_particles;
typedef const vitrine_grid const_grid;

struct vitrine {
    uintptr_t handle;
};

#pragma GCC visibility push(hidden)
void keep_error(const char *text, size_t length);
void call_broadcast(vitrine_broadcast broadcast, double *values, int count, void *context);
#pragma GCC visibility pop
