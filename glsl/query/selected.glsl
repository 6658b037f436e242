// Finds the rows of a selection by their rank, so that each thread can write one row of a result.
#include "query/selection.glsl"

layout(std430) restrict readonly buffer Selection { uint selection[]; };

// Returns the last of the running counts that is not above rank, and takes it off rank.
uint descend(uint from, uint counts, inout uint rank) {
    uint found = 0u, before = 0u;
    for (uint reach = 1u << findMSB(max(counts - 1u, 1u)); reach != 0u; reach >>= 1) {
        uint running = selection[from + min(found + reach, counts - 1u)];
        if (found + reach < counts && running <= rank) {
            found += reach;
            before = running;
        }
    }
    rank -= before;
    return found;
}

// The word of the row that this thread found last, and the bits that come after that row.
uint lastWord, laterBits = 0u;
bool begun = false;

// A thread asks for consecutive ranks, and the next row is mostly near the last.
uint selectedRow(uint rank) {
    for (uint tries = 0u; begun && laterBits == 0u && tries < 16u; tries++) laterBits = selection[++lastWord];
    if (laterBits == 0u) {
        lastWord = descend(tilesAt(), spanTiles, rank) * TILE_WORDS;
        lastWord += descend(ranksAt() + lastWord, TILE_WORDS, rank);
        laterBits = selection[lastWord];
        uint bit = 0u;
        for (uint reach = 16u; reach != 0u; reach >>= 1) {
            if (uint(bitCount(laterBits & ((1u << (bit + reach)) - 1u))) <= rank) bit += reach;
        }
        laterBits &= ~0u << bit;
    }
    uint row = spanFirst + lastWord * 32u + findLSB(laterBits);
    laterBits &= laterBits - 1u;
    begun = true;
    return row;
}
