#include "volume/crossings.glsl"
#include "volume/tally.glsl"

// trianglesIn counts over the tetrahedra with corners 0, a, b and 7: one where an odd number are inside, two where two are.
int trianglesIn(Crossings c, uint a, uint b) {
    uint odd = a ^ b ^ c.edges[7], cut = a | b | c.edges[7];
    return bitCount(cut & c.whole) + bitCount(cut & ~odd & c.whole);
}

// count returns a word's tally.
uint count(int word) {
    Crossings c = crossingsOf(min(word, slabRow.x * slabRow.y * (slabZ.y - slabZ.x + 1) - 1)); // any past the last only pad
    int vertices = 0;
    for (int d = 1; d < 8; d++) {
        vertices += bitCount(c.edges[d]);
    }
    int triangles = trianglesIn(c, c.edges[1], c.edges[3]) + trianglesIn(c, c.edges[1], c.edges[5])
                  + trianglesIn(c, c.edges[2], c.edges[3]) + trianglesIn(c, c.edges[2], c.edges[6])
                  + trianglesIn(c, c.edges[4], c.edges[5]) + trianglesIn(c, c.edges[4], c.edges[6]);
    return packTally(uvec3(bitCount(c.edges[0]), vertices, triangles));
}
