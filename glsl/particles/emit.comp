// Splats each particle's light, dimmed by the dust in front of it.
#include "particles/splat.glsl"
#include "particles/lens.glsl"
#include "particles/shade.glsl"
// SPOTS times LANES threads share a splat: each takes every SPOTS-th pixel, and every LANES-th channel of that.
// So neighbouring threads add to neighbouring words, which a GPU merges into one access.
layout(local_size_x = THREADS) in;

layout(std430) readonly buffer Splats { Splat splats[]; };
layout(std430) buffer Light { uint light[]; };
uniform uint count;
uniform vec2 radii;   // the least and the greatest, in pixels
uniform float sparse; // the radius from which particles lie too far apart to merge into a glow
uniform float margin; // with its radius, how far from its centre a particle is known to the ranks

// By species: the colours of its glow and of its points, each with their brightness; and the fraction that are points.
uniform vec4 glows[6], points[6];
uniform float pointShares[6];

uniform int coloring;  // 0 by species, 1 by speed, 2 by density, 3 all in the first of the stops
uniform vec2 span;     // of the speed, or of the density's logarithm
uniform vec3 stops[16];

vec3 colorOf(Splat s, vec3 natural) {
	float value = coloring == 1 ? s.speed : log2(max(s.density, 1e-37));
	float place = coloring == 3 ? 0.0 : 14.999 * clamp((value - span.x) / (span.y - span.x), 0.0, 1.0);
	return coloring == 0 ? natural : mix(stops[int(place)], stops[int(place) + 1], fract(place));
}

void main() {
	uint index = gl_GlobalInvocationID.x / (SPOTS * LANES), spot = gl_LocalInvocationID.x / LANES % SPOTS, lane = gl_LocalInvocationID.x % LANES;
	if (index >= count) return;
	Splat s = splats[index];
	uint species = speciesOf(s.tag);
	vec3 seen = project(s.position);

	// Some particles stand for bright stars: small, and a few of them far brighter than the rest.
	// So do those that lie too far apart for a glow, but they keep its colour.
	float luck = chance(s.tag, 1u), share = pointShares[species];
	bool star = luck < share, point = star || share > 0.0 && luck < smoothstep(sparse, 2.2 * sparse, s.radius);
	vec4 look = star ? points[species] : glows[species];
	if (!(seen.z > 0.0) || look.a * s.mass == 0.0) return;
	float extent = point ? 0.1 * min(s.radius, 0.5 * sparse) : s.radius;
	float scale = focal / seen.z, radius = clamp(extent * scale, radii.x, radii.y);
	float gain = min(scale, 6.0 * radii.y / min(s.radius, sparse)); // what comes very near fades
	float brightness = s.mass * look.a * gain * gain * (star ? 0.25 * pow(luck / share + 1e-5, -0.7) : point ? 0.35 : 1.0);
	vec3 peak = colorOf(s, look.rgb) * min(brightness * 3.0 / (PI * radius * radius), 256.0) * QUANTA;

	ivec4 pixels = squaresUnder(seen.xy, radius, size);
	if (pixels.x > pixels.z || pixels.y > pixels.w) return;
	if (spot + lane == 0u) cover(pixels);

	// A splat is a disc that faces the eye. Each point of it is drawn by the rank whose box holds that point.
	float reach = min(radius / scale, s.radius + margin), dither = chance(s.tag, 0u);
	bool crosses = any(lessThan(s.position - 1.01 * reach, boxMin)) || any(greaterThanEqual(s.position + 1.01 * reach, boxMax));
	ivec2 sides = pixels.zw - pixels.xy + 1;
	float perRow = 1.0 / float(sides.x);
	for (int i = int(spot); i < sides.x * sides.y; i += SPOTS) {
		int row = int((float(i) + 0.5) * perRow);
		ivec2 pixel = pixels.xy + ivec2(i - row * sides.x, row);
		vec2 place = vec2(pixel) + 0.5, offset = (place - seen.xy) / radius;
		float weight = bell(offset);
		if (crosses) {
			vec3 at = s.position + (axes[0] * offset.x + axes[1] * offset.y) * reach;
			if (any(lessThan(at, boxMin)) || any(greaterThanEqual(at, boxMax))) weight = 0.0;
		}
		if (weight == 0.0) continue;
		uvec3 amount = uvec3(peak * (weight * exp(-shadeAt(place, seen.z))) + dither);
		uint first = 3u * uint(pixel.y * size.x + pixel.x);
		for (uint channel = 0u; channel < 3u; channel += LANES) atomicAdd(light[first + channel + lane], amount[channel + lane]);
	}
}
