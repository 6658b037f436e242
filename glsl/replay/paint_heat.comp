// Paints how often each pixel has changed, on a logarithmic scale from 0 to `most`.
#include "replay/pixels.glsl"

uniform usamplerBuffer Ramp;
uniform float most;

void paint(uint pixel, uint count) {
    picture[pixel] = texelFetch(Ramp, int(255.0 * min(log2(1.0 + float(count)) / log2(1.0 + most), 1.0) + 0.5)).x;
}
