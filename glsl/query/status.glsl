// How a kernel tells the host that something went wrong.
#include "query/values.glsl"

layout(std430) coherent buffer Status {
    uint failure; // the place in the query, times four, plus the fault
    uint crowded; // a hash table had no room
};

// An operation on a null cannot fail, whatever its bits are.
void report(uint place, bool onNull) {
    if (fault != 0u && !onNull) failure = place * 4u + fault;
    fault = 0u;
}
