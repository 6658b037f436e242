// Runs one level of a prefix sum, without barriers, which are slow in software.
// Each group of entries becomes its running sums, and its total is an entry of the next level.
// An entry is cells, vertices, triangles, and the vertices that the next slab has too.
layout(local_size_x = GROUP_SIZE) in;
#define READS_TALLIES
#include "volume/tally.glsl"

layout(std430) restrict buffer Sums { uvec4 sums[]; };
layout(std430) restrict writeonly buffer Total { uvec4 grandTotal; };
uniform int from, to;   // where this level and the next start in sums
uniform int entries;
uniform int sharedFrom; // the first word of the layer that is shared

void main() {
    int group = int(gl_GlobalInvocationID.x), first = group * RADIX;
    if (first >= entries) return;
#ifdef LOWEST
    // The entries are words, which stay as they are.
    uvec3 whole = sumOfFirst(entries - first, group);
    uvec4 total = uvec4(whole, whole.y - sumOfFirst(min(sharedFrom, entries) - first, group).y);
#else
    uvec4 loaded[RADIX], total = uvec4(0);
    for (int i = 0; i < RADIX; i++) {
        loaded[i] = sums[from + first + i] * uint(first + i < entries);
    }
    for (int i = 0; i < RADIX; i++) {
        sums[from + first + i] = total;
        total += loaded[i];
    }
#endif
    sums[to + group] = total;
    if (entries <= RADIX) grandTotal = total;
}
