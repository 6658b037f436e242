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

uint selectedRow(uint rank) {
    uint word = descend(tilesAt(), spanTiles, rank) * TILE_WORDS;
    word += descend(ranksAt() + word, TILE_WORDS, rank);
    uint bits = selection[word], bit = 0u;
    for (uint reach = 16u; reach != 0u; reach >>= 1) {
        if (uint(bitCount(bits & ((1u << (bit + reach)) - 1u))) <= rank) bit += reach;
    }
    return spanFirst + word * 32u + bit;
}
