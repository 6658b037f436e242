// The camera, and the grid of shade in front of it. Pixels count from the top left.
uniform vec3 eye;
uniform mat3 axes;   // columns: the world directions of right, down and ahead
uniform float focal; // pixels that a unit covers at a depth of 1
uniform ivec2 size;
uniform vec3 boxMin, boxMax; // the part of space that this layer shows

uniform ivec3 shadeSize; // cells across and down, and slabs in depth
uniform float cell;      // in pixels
uniform vec2 slabs;      // the depth of the first, and their distance

// Light and optical depth are summed as integers, which gives one result in any order.
const float QUANTA = 65536.0;
const float PI = 3.14159265;
#define TILE 8

layout(std430) buffer Tiles { uint tileCovered[]; };

// Returns a place in pixels, and its depth.
vec3 project(vec3 position) {
	vec3 seen = (position - eye) * axes;
	return vec3(seen.xy * (focal / seen.z) + 0.5 * vec2(size), seen.z);
}

// Returns the first and the last of the squares whose centres may lie in a disc.
ivec4 squaresUnder(vec2 centre, float radius, ivec2 squares) {
	vec2 limit = vec2(squares);
	return ivec4(clamp(ceil(centre - radius - 0.5), vec2(0), limit), clamp(floor(centre + radius - 0.5), vec2(-1), limit - 1.0));
}

// The profile of a splat, whose integral over the unit disc is PI / 3.
float bell(vec2 offset) {
	float rest = max(1.0 - dot(offset, offset), 0.0);
	return rest * rest;
}

void cover(ivec4 pixels) {
	int across = (size.x + TILE - 1) / TILE;
	for (int y = pixels.y / TILE; y <= pixels.w / TILE; y++)
		for (int x = pixels.x / TILE; x <= pixels.z / TILE; x++)
			if (tileCovered[y * across + x] == 0u) tileCovered[y * across + x] = 1u;
}
