// particles.Splat. The tag is the particle's index times eight, plus its species.
struct Splat {
	vec3 position;
	float radius, mass, speed, density;
	uint tag;
};

const uint GAS = 0u;

uint speciesOf(uint tag) { return tag & 7u; }

uint scramble(uint x) {
	x = (x ^ x >> 16) * 0x7feb352du;
	x = (x ^ x >> 15) * 0x846ca68bu;
	return x ^ x >> 16;
}

// A number between 0 and 1 that a particle keeps for good, on whichever rank it is.
float chance(uint tag, uint which) { return (float(scramble(tag + which * 0x9e3779b9u) >> 9) + 0.5) / 8388608.0; }
