// Counts the strokes on each pixel.
#include "replay/strokes.glsl"

layout(std430) restrict buffer Layer { uint counts[]; };

bool idle() { return false; }

void visit(uint number, uint pixel) { atomicAdd(counts[pixel], 1u); }
