// How much of the rows falls on each pixel, in planes: all rows, the lit ones, and the lit ones by how far along their line.

const int ROWS = 0, LIT = 1, LIT_ENDS = 2;
const float ONE = 32.0; // a row that covers a pixel

layout(std430) restrict buffer Density {
    uvec2 tallies[2]; // for ROWS and LIT: the pixels that are covered, and the sum of 16 log2 of their densities
    uint density[];
};

uniform ivec2 size;

int placeOf(int plane, ivec2 pixel) { return (plane * size.y + pixel.y) * size.x + pixel.x; }
