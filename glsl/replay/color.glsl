uniform usamplerBuffer Colors, Palette;

// colorOf takes a stroke's place within the chunk.
uint colorOf(uint stroke) { return texelFetch(Palette, int(texelFetch(Colors, int(stroke >> 1)).x >> (stroke & 1u) * 16u & 0xffffu)).x; }
