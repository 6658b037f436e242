// Fills a grid of complex numbers, node by node.
layout(local_size_x = 64) in;

layout(std430) buffer To { vec2 to[]; };
layout(std430) readonly buffer Masses { uint masses[]; };
uniform ivec3 cells;
uniform float softening; // in cells

void main() {
	int i = int(gl_GlobalInvocationID.x + gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x);
#if STAGE == 0
	// The depth of a unit mass's potential over the padded mesh, scaled for the inverse transform.
	ivec3 period = 2 * cells, at = ivec3(i % period.x, i / period.x % period.y, i / (period.x * period.y));
	vec3 offset = vec3(min(at, period - at));
	to[i] = vec2(inversesqrt(dot(offset, offset) + softening * softening) / float(period.x * period.y * period.z), 0);
#elif STAGE == 1
	to[i] = vec2(float(masses[i]) / 2147483648.0, 0);
#else
	// The potential is real, which leaves room for the mass.
	to[i].y = float(masses[i]) / 2147483648.0;
#endif
}
