// Bodies, and how they weigh on the mesh. Lengths here are in cells, and masses are fractions of the whole.
#include "particles/splat.glsl"
layout(local_size_x = 64) in;

// nbody.body.
struct Body {
	vec3 position;
	float mass;
	vec3 velocity;
	float radius;
	uint tag;
	uint spare[3];
};

layout(std430) buffer Bodies { Body bodies[]; };
uniform uint count;
uniform ivec3 cells;
uniform vec3 corner; // the place of the first node
uniform float cell, totalMass, timeStep;

// Masses are summed as integers, so the result is the same on any number of ranks.
const float WHOLE = 2147483648.0;

// A body is a triangular cloud on the 27 nodes around it.
struct Cloud {
	bool inside;
	int first;
	vec3 weights[3], slopes[3];
};

Cloud cloudAt(vec3 position) {
	vec3 place = (position - corner) / cell, nearest = round(place), d = place - nearest;
	Cloud c;
	c.inside = all(greaterThanEqual(nearest, vec3(1))) && all(lessThanEqual(nearest, vec3(cells - 2)));
	ivec3 node = ivec3(nearest) - 1;
	c.first = node.x + cells.x * (node.y + cells.y * node.z);
	c.weights = vec3[](0.5 * (0.5 - d) * (0.5 - d), 0.75 - d * d, 0.5 * (0.5 + d) * (0.5 + d));
	c.slopes = vec3[](d - 0.5, -2.0 * d, d + 0.5);
	return c;
}

// Gravity acts in the middle of a step.
vec3 midway(vec3 position, vec3 velocity) {
	precise vec3 at = position + 0.5 * timeStep * velocity;
	return at;
}
