// A tally counts crossed cells, vertices and triangles in one number, with room to add up a bundle of eight words.

uint packTally(uvec3 counts) { return counts.x | counts.y << 9 | counts.z << 20; }

uvec3 unpackTally(uint tally) { return uvec3(tally & 0x1ffu, tally >> 9 & 0x7ffu, tally >> 20); }

#ifdef READS_TALLIES
layout(std430) restrict readonly buffer Tallies { uvec4 tallies[]; };

// sumOfFirst adds up the first words of a bundle.
uvec3 sumOfFirst(int words, int bundle) {
    uvec4 sum = tallies[2 * bundle] * uvec4(lessThan(ivec4(0, 1, 2, 3), ivec4(words)))
              + tallies[2 * bundle + 1] * uvec4(lessThan(ivec4(4, 5, 6, 7), ivec4(words)));
    return unpackTally(sum.x + sum.y + sum.z + sum.w);
}
#endif
