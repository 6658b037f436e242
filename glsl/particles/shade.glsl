#if DUSTY
uniform sampler3D shade;

// The optical depth between the eye and a depth, at a place in pixels.
float shadeAt(vec2 place, float depth) {
	return textureLod(shade, vec3(place / cell, (depth - slabs.x) / slabs.y + 0.5) / vec3(shadeSize), 0.0).r;
}
#else
float shadeAt(vec2 place, float depth) { return 0.0; }
#endif
