#include "nbody/mesh.glsl"

layout(std430) buffer Masses { uint masses[]; };

void main() {
	uint i = gl_GlobalInvocationID.x;
	if (i >= count) return;
	Cloud c = cloudAt(midway(bodies[i].position, bodies[i].velocity));
	if (!c.inside) return;
	float mass = bodies[i].mass / totalMass * WHOLE, dither = chance(bodies[i].tag, 0u);
	for (int z = 0; z < 3; z++)
		for (int y = 0; y < 3; y++)
			for (int x = 0; x < 3; x++)
				atomicAdd(masses[c.first + x + cells.x * (y + cells.y * z)], uint(mass * c.weights[x].x * c.weights[y].y * c.weights[z].z + dither));
}
