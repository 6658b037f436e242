layout(std430) readonly restrict buffer Colors { uint colorPairs[]; };
layout(std430) readonly restrict buffer Palette { uint palette[]; };

// colorOf takes a stroke's place within the chunk.
uint colorOf(uint stroke) { return palette[colorPairs[stroke >> 1] >> (stroke & 1u) * 16u & 0xffffu]; }
