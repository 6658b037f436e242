// Paints how long ago each pixel changed, on a logarithmic scale, the newest brightest.
#include "replay/pixels.glsl"

layout(std430) readonly restrict buffer Ramp { uint ramp[]; };
// The time of every 2^clockShift-th stroke, in ticks since the first.
layout(std430) readonly restrict buffer Clock { uint clock[]; };
uniform uint clockShift;
uniform uint now;
uniform vec2 ages; // the ends of the scale

void paint(uint pixel, uint writer) {
    if (writer == 0u) {
        picture[pixel] = 0xff000000u;
        return;
    }
    float age = clamp(float(now - clock[(writer - 1u) >> clockShift]), ages.x, ages.y);
    picture[pixel] = ramp[uint(255.0 * clamp(log2(ages.y / age) / log2(ages.y / ages.x), 0.0, 1.0) + 0.5)];
}
