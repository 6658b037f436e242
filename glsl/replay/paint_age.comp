// Paints how long ago each pixel changed, on a logarithmic scale, the newest brightest.
#include "replay/pixels.glsl"

uniform usamplerBuffer Ramp;
// The time of every 2^clockShift-th stroke, in ticks since the first.
uniform usamplerBuffer Clock;
uniform uint clockShift;
uniform uint now;
uniform vec2 ages; // the ends of the scale

void paint(uint pixel, uint writer) {
    if (writer == 0u) {
        picture[pixel] = 0xff000000u;
        return;
    }
    float age = clamp(float(now - texelFetch(Clock, int((writer - 1u) >> clockShift)).x), ages.x, ages.y);
    picture[pixel] = texelFetch(Ramp, int(255.0 * clamp(log2(ages.y / age) / log2(ages.y / ages.x), 0.0, 1.0) + 0.5)).x;
}
