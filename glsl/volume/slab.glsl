// A slab is some layers of the lattice, as words of 32 voxels along x.

uniform ivec3 latticeLo, latticeHi;
uniform int firstWord;
uniform ivec2 slabRow; // words in a row, and rows in a layer
uniform ivec2 slabZ;   // the first layer, and the one that is shared with the next slab

// wordStart is the voxel of a word's lowest bit.
ivec3 wordStart(int word) {
    uint row = uint(word) / uint(slabRow.x), layer = row / uint(slabRow.y);
    return ivec3(32 * (firstWord + word - int(row) * slabRow.x), latticeLo.y + int(row) - int(layer) * slabRow.y, slabZ.x + int(layer));
}

// bitOf numbers a voxel's bit among all the words.
uint bitOf(ivec3 voxel) {
    return uint(32 * (((voxel.z - slabZ.x) * slabRow.y + voxel.y - latticeLo.y) * slabRow.x - firstWord) + voxel.x);
}

uint lowBits(int count) { return count >= 32 ? ~0u : (1u << max(count, 0)) - 1u; }

// bitsBetween selects the voxels from lo to hi in the word that starts at x.
uint bitsBetween(int x, int lo, int hi) { return lowBits(hi - x + 1) & ~lowBits(lo - x); }

ivec3 cornerOffset(uint corner) { return ivec3(corner & 1u, corner >> 1 & 1u, corner >> 2); }
