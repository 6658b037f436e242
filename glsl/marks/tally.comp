// Samples each row of pixels for the typical density of those that are covered.
#include "marks/density.glsl"

layout(local_size_x = 64) in;

void main() {
    int y = int(gl_GlobalInvocationID.x);
    for (int plane = ROWS; plane <= LIT && y < size.y; plane++) {
        uvec2 found = uvec2(0u);
        for (int x = y % 4; x < size.x; x += 4) {
            float covered = float(density[placeOf(plane, ivec2(x, y))]) / ONE;
            if (covered > 0.0) found += uvec2(1.0, 16.0 * log2(max(covered, 1.0)));
        }
        atomicAdd(tallies[plane].x, found.x);
        atomicAdd(tallies[plane].y, found.y);
    }
}
