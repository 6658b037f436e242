// Takes rows from the world to the planes of densities.
#include "marks/density.glsl"

uniform vec3 centre, right, up, toward;
uniform float reach, focus; // from the eye to the centre, and to the picture in pixels
uniform int plane;

const float NEAREST = 0.01;

// In units of the distance, with z the depth in front of the eye.
vec3 seen(vec3 world) {
    vec3 p = (world - centre) / reach;
    return vec3(dot(p, right), dot(p, up), 1.0 - dot(p, toward));
}

// The middles of pixels are at whole numbers.
vec2 projected(vec3 p) { return p.xy / p.z * focus + 0.5 * vec2(size) - 0.5; }

void deposit(int into, ivec2 pixel, float amount) {
    uint whole = uint(amount * ONE + 0.5);
    if (whole > 0u && all(lessThan(uvec2(pixel), uvec2(size)))) atomicAdd(density[placeOf(into, pixel)], whole);
}
