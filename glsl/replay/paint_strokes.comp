// Paints the strokes that are the last on their pixels: quicker than visiting every pixel, for a short step.
#include "replay/strokes.glsl"
#include "replay/color.glsl"

layout(std430) readonly restrict buffer Layer { uint writers[]; };
layout(std430) writeonly restrict buffer Picture { uint picture[]; };

bool idle() { return false; }

void visit(uint number, uint pixel) {
    if (writers[pixel] == number) picture[pixel] = colorOf(number - 1u - chunkStart);
}
