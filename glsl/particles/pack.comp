// Turns the covered tiles into a layer's pixels, and empties them for the next picture.
#include "particles/lens.glsl"
#include "particles/shade.glsl"
layout(local_size_x = TILE, local_size_y = TILE) in;

// A tile's first pixel, where that goes, and how much later the pixel below it goes.
layout(std430) readonly buffer Places { ivec4 places[]; };
layout(std430) buffer Light { uint light[]; };
layout(std430) writeonly buffer Pixels { uvec2 pixels[]; };
uniform uint firstTile;
uniform float exposure;

// Returns the depths at which a pixel's ray enters and leaves the box.
vec2 depthsInBox(vec2 place) {
	vec3 ray = axes * vec3((place - 0.5 * vec2(size)) / focal, 1.0);
	ray = mix(ray, vec3(1e-12), lessThan(abs(ray), vec3(1e-12)));
	vec3 a = (boxMin - eye) / ray, b = (boxMax - eye) / ray, near = min(a, b), far = max(a, b);
	vec2 depths = vec2(max(near.x, max(near.y, near.z)), min(far.x, min(far.y, far.z)));
	return clamp(depths, 0.0, slabs.x + slabs.y * float(shadeSize.z));
}

void main() {
	ivec4 tile = places[firstTile + gl_WorkGroupID.x];
	ivec2 within = ivec2(gl_LocalInvocationID.xy), at = tile.xy + within;
	if (any(greaterThanEqual(at, size))) return;
	int first = 3 * (at.y * size.x + at.x);
	vec3 sum = vec3(light[first], light[first + 1], light[first + 2]) / QUANTA;
	light[first] = light[first + 1] = light[first + 2] = 0u;

	// The shade takes in dust in front of the box, which is for the layers there to apply.
	vec2 place = vec2(at) + 0.5, depths = depthsInBox(place);
	float before = 0.0, after = 0.0;
	if (depths.x <= depths.y) {
		before = shadeAt(place, depths.x);
		after = shadeAt(place, depths.y);
	}
	sum = min(sum * exposure * exp(min(before, 9.0)), 65504.0);
	pixels[tile.z + within.y * tile.w + within.x] = uvec2(packHalf2x16(sum.rg), packHalf2x16(vec2(sum.b, exp(before - after))));
}
