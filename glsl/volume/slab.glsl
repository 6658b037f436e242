// A slab is some layers of the lattice, as words of 32 voxels along x.
// Words are numbered along y first, so that invocations that run together read the same blocks.

uniform ivec3 latticeLo, latticeHi;
uniform int firstWord;
uniform ivec2 slabRow; // words in a row, and rows in a layer
uniform ivec2 slabZ;   // the first layer, and the one that is shared with the next slab

// wordStart is the voxel of a word's lowest bit.
ivec3 wordStart(int word) {
    uint column = uint(word) / uint(slabRow.y), layer = column / uint(slabRow.x);
    return ivec3(32 * (firstWord + int(column) - int(layer) * slabRow.x), latticeLo.y + word - int(column) * slabRow.y, slabZ.x + int(layer));
}

int wordOf(ivec3 voxel) {
    return ((voxel.z - slabZ.x) * slabRow.x + (voxel.x >> 5) - firstWord) * slabRow.y + voxel.y - latticeLo.y;
}

uint lowBits(int count) { return count >= 32 ? ~0u : (1u << max(count, 0)) - 1u; }

// bitsBetween selects the voxels from lo to hi in the word that starts at x.
uint bitsBetween(int x, int lo, int hi) { return lowBits(hi - x + 1) & ~lowBits(lo - x); }

ivec3 cornerOffset(uint corner) { return ivec3(corner & 1u, corner >> 1 & 1u, corner >> 2); }
