// Sums the slabs from front to back into the shade, and empties them for the next picture.
#include "particles/lens.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

layout(std430) buffer Dust { uint dust[]; };
// 2: dust fell into the column. 1: its shade is from an earlier picture. 0: it is clear.
layout(std430) buffer Columns { uint columnUsed[]; };
layout(r32f) writeonly uniform image3D summed;

void main() {
	ivec2 at = ivec2(gl_GlobalInvocationID.xy);
	if (any(greaterThanEqual(at, shadeSize.xy))) return;
	int column = at.y * shadeSize.x + at.x;
	uint used = columnUsed[column];
	if (used == 0u) return;
	columnUsed[column] = used - 1u;

	float sum = 0.0;
	for (int slab = 0; slab < shadeSize.z; slab++) {
		int i = slab * shadeSize.x * shadeSize.y + column;
		float own = float(dust[i]) / QUANTA;
		if (own > 0.0) dust[i] = 0u;
		// With half of a slab's own depth at its middle, a thin sheet looks the same wherever it lies between two.
		imageStore(summed, ivec3(at, slab), vec4(sum + 0.5 * own));
		sum += own;
	}
	if (sum > 0.0) cover(squaresUnder((vec2(at) + 0.5) * cell, cell, size));
}
