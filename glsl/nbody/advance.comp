// One leapfrog step: drift, kick, drift. The pull is the exact slope of the interpolated potential, which keeps the energy.
#include "nbody/mesh.glsl"

// At each node, the potential's depth and the mass.
layout(std430) readonly buffer Field { vec2 field[]; };
layout(std430) writeonly buffer Splats { Splat splats[]; };
layout(std430) writeonly buffer Energies { float energies[]; };
uniform float strength; // G times the total mass, over a cell
uniform vec3 centre;    // of mass
uniform vec3 drift;     // its velocity

void main() {
	uint i = gl_GlobalInvocationID.x;
	if (i >= count) return;
	vec3 velocity = bodies[i].velocity, position = midway(bodies[i].position, velocity), pull = vec3(0);
	float depth = 0.0, mass = 0.0;
	Cloud c = cloudAt(position);
	if (c.inside) {
		for (int z = 0; z < 3; z++)
			for (int y = 0; y < 3; y++)
				for (int x = 0; x < 3; x++) {
					vec2 node = field[c.first + x + cells.x * (y + cells.y * z)];
					vec3 w = vec3(c.weights[x].x, c.weights[y].y, c.weights[z].z);
					pull += node.x * vec3(c.slopes[x].x, c.slopes[y].y, c.slopes[z].z) * w.yzx * w.zxy;
					depth += 0.5 * node.x * w.x * w.y * w.z; // each pair counts once
					mass += node.y * w.x * w.y * w.z;
				}
	} else {
		// From outside the mesh, all mass is one point.
		vec3 offset = (centre - position) / cell;
		depth = inversesqrt(dot(offset, offset) + 1.0);
		pull = offset * depth * depth * depth;
	}
	vec3 kick = pull * (strength / cell * timeStep), own = velocity + 0.5 * kick - drift;
	energies[i] = bodies[i].mass / totalMass * (0.5 * dot(own, own) - strength * depth);
	velocity += kick;
	position = midway(position, velocity);
	bodies[i].position = position;
	bodies[i].velocity = velocity;
	splats[i] = Splat(position, bodies[i].radius, bodies[i].mass, length(velocity), mass * totalMass / cell / cell / cell, bodies[i].tag);
}
