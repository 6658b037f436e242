// Paints how often each pixel has changed, on a logarithmic scale from 0 to `most`.
#include "replay/pixels.glsl"

layout(std430) readonly restrict buffer Ramp { uint ramp[]; };
uniform float most;

void paint(uint pixel, uint count) {
    picture[pixel] = ramp[uint(255.0 * min(log2(1.0 + float(count)) / log2(1.0 + most), 1.0) + 0.5)];
}
