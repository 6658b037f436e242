// Finds the last stroke on each pixel. Reading first spares most atomics: a stale value is only ever too low.
#include "replay/strokes.glsl"

layout(std430) restrict buffer Layer { uint writers[]; };

#ifdef SKIP_SETTLED
layout(std430) readonly restrict buffer Settled { uint anyOpen; uint openTiles[]; };
bool idle() { return anyOpen == 0u; }
bool isOpen(uint pixel) { return (openTiles[pixel >> 10] >> (pixel >> 5 & 31u) & 1u) != 0u; }
#else
bool idle() { return false; }
bool isOpen(uint pixel) { return true; }
#endif

void visit(uint number, uint pixel) {
    if (isOpen(pixel)) {
        if (writers[pixel] < number) atomicMax(writers[pixel], number);
    }
}
