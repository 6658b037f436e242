// A hit is what a pixel sees: its depth in eye space, 0 for nothing, and a normal that faces the eye.
// The normal is a whole number of 24 bits, negative where the surface's back shows.
#include "volume/normal.glsl"

vec2 packHit(float depth, vec3 normal, bool front) {
    vec2 steps = roundEven(foldDirection(front ? normal : -normal) * 2047.0) + 2048.0;
    return vec2(depth, (steps.x + 4096.0 * steps.y) * (front ? 1.0 : -1.0));
}

vec3 hitNormal(vec2 hit) {
    int steps = int(abs(hit.y));
    return unfoldDirection((vec2(steps & 4095, steps >> 12) - 2048.0) / 2047.0);
}

bool hitsFront(vec2 hit) { return hit.y > 0.0; }
