#include "volume/crossings.glsl"

// trianglesIn counts over the tetrahedra with corners 0, a, b and 7: one where an odd number are inside, two where two are.
int trianglesIn(Crossings c, uint a, uint b) {
    uint odd = a ^ b ^ c.edges[7], cut = a | b | c.edges[7];
    return bitCount(cut & c.whole) + bitCount(cut & ~odd & c.whole);
}

// count returns a word's crossed cells, vertices, triangles, and the vertices that the next slab has too.
uvec4 count(int word) {
    Crossings c = crossingsOf(word);
    int vertices = 0;
    for (int d = 1; d < 8; d++) {
        vertices += bitCount(c.edges[d]);
    }
    int triangles = trianglesIn(c, c.edges[1], c.edges[3]) + trianglesIn(c, c.edges[1], c.edges[5])
                  + trianglesIn(c, c.edges[2], c.edges[3]) + trianglesIn(c, c.edges[2], c.edges[6])
                  + trianglesIn(c, c.edges[4], c.edges[5]) + trianglesIn(c, c.edges[4], c.edges[6]);
    return uvec4(bitCount(c.edges[0]), vertices, triangles, c.start.z == slabZ.y && slabZ.y < latticeHi.z ? vertices : 0);
}
