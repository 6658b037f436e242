// Replaces each group of entries by its running sums, and writes the group's total a level up.
// It needs no barriers, which are slow in software.
layout(local_size_x = GROUP_SIZE) in;

layout(std430) restrict buffer Tallies { uvec4 tallies[]; };
layout(std430) restrict buffer Sums { uvec4 sums[]; };
uniform bool lowest;  // the entries are the tallies
uniform int from, to; // where this level and the next start in sums
uniform int entries;

void main() {
    int group = int(gl_GlobalInvocationID.x), first = group * RADIX, end = min(first + RADIX, entries);
    uvec4 total = uvec4(0);
    for (int i = first; lowest && i < end; i++) {
        uvec4 entry = tallies[i];
        if (entry.x != 0u) { // nothing looks up an empty word
            tallies[i] = total;
        }
        total += entry;
    }
    for (int i = first; !lowest && i < end; i++) {
        uvec4 entry = sums[from + i];
        sums[from + i] = total;
        total += entry;
    }
    if (first < entries) {
        sums[to + group] = total;
    }
}
