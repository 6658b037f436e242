// Where the surface crosses the 32 cells of a word, a bit each. A voxel's cell has it as corner 0.
#include "volume/slab.glsl"

struct Crossings {
    ivec3 start;
    uint corners[8]; // which are inside
    uint edges[8];   // which are crossed, by direction; [0] is any of them
    uint whole;      // the cells that lie in the lattice and the slab, and so have triangles
};

Crossings crossingsOf(int word) {
    Crossings c;
    c.start = wordStart(word);
    bvec2 roomy = lessThan(c.start.yz, latticeHi.yz);
    int nextRow = int(roomy.x), nextLayer = slabRow.x * slabRow.y;
    int nextWord = c.start.x + 32 <= latticeHi.x ? slabRow.y : 0;
    for (int row = 0; row < 4; row++) {
        int at = word + (row & 1) * nextRow + (row >> 1) * nextLayer;
        c.corners[2 * row] = texelFetch(insideWords, at).x;
        c.corners[2 * row + 1] = c.corners[2 * row] >> 1 | texelFetch(insideWords, at + nextWord).x << 31;
    }
    uint present = bitsBetween(c.start.x, latticeLo.x, latticeHi.x);
    uvec3 room = uvec3(bitsBetween(c.start.x, latticeLo.x, latticeHi.x - 1), roomy.x ? ~0u : 0u, roomy.y ? ~0u : 0u);
    c.edges[0] = 0u;
    for (int d = 1; d < 8; d++) {
        uint exists = ((d & 1) != 0 ? room.x : present) & ((d & 2) != 0 ? room.y : ~0u) & ((d & 4) != 0 ? room.z : ~0u);
        c.edges[d] = (c.corners[0] ^ c.corners[d]) & exists;
        c.edges[0] |= c.edges[d];
    }
    c.whole = c.start.z < slabZ.y ? room.x & room.y : 0u;
    return c;
}
