// Splats each gas particle's optical depth into the two slabs around it.
#include "particles/splat.glsl"
#include "particles/lens.glsl"
layout(local_size_x = 32) in;

layout(std430) readonly buffer Splats { Splat splats[]; };
layout(std430) buffer Dust { uint dust[]; };
layout(std430) buffer Columns { uint columnUsed[]; };
uniform uint count;
uniform vec3 dustMin, dustMax;
uniform float opacity; // optical depth for a mass of 1 on an area of 1
uniform float widest;  // radius, in cells

void main() {
	if (gl_GlobalInvocationID.x >= count) return;
	Splat s = splats[gl_GlobalInvocationID.x];
	if (speciesOf(s.tag) != GAS || clamp(s.position, dustMin, dustMax) != s.position) return;
	vec3 seen = project(s.position) / vec3(cell, cell, 1.0);
	if (!(seen.z > 0.0)) return;

	float scale = focal / (seen.z * cell), radius = clamp(s.radius * scale, 1.4, widest);
	scale = min(scale, 2.0 * widest / s.radius); // what comes very near fades
	float peak = min(s.mass * opacity * scale * scale * 3.0 / (PI * radius * radius), 16.0) * QUANTA;
	float slab = clamp((seen.z - slabs.x) / slabs.y, 1.0, float(shadeSize.z) - 2.001), farther = fract(slab);
	float dither = chance(s.tag, 0u);
	int plane = shadeSize.x * shadeSize.y;
	ivec4 cells = squaresUnder(seen.xy, radius, shadeSize.xy);
	for (int y = cells.y; y <= cells.w; y++)
		for (int x = cells.x; x <= cells.z; x++) {
			float amount = peak * bell((vec2(x, y) + 0.5 - seen.xy) / radius);
			if (amount == 0.0) continue;
			int column = y * shadeSize.x + x;
			columnUsed[column] = 2u;
			atomicAdd(dust[int(slab) * plane + column], uint(amount * (1.0 - farther) + dither));
			atomicAdd(dust[int(slab) * plane + plane + column], uint(amount * farther + dither));
		}
}
