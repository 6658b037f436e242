// Makes a selection of the rows for which keep is true, a tile to a work group.
// It leaves each tile's own count, which the host turns into a running one.
#include "query/selection.glsl"

layout(local_size_x = THREADS) in;
layout(std430) restrict writeonly buffer Selection { uint selection[]; };

uniform uint first, count; // of this piece, within the span

shared uint words[TILE_WORDS];

bool keep(uint row);

void main() {
    uint thread = gl_LocalInvocationID.x, start = gl_WorkGroupID.x * TILE_ROWS, bits = 0u;
#if SOFTWARE
    for (uint bit = 0u; bit < 32u; bit++) {
        uint i = start + thread * 32u + bit;
        if (i < count) bits |= uint(keep(spanFirst + first + i)) << bit;
    }
#else
    // Neighbouring threads read neighbouring rows, so that their loads merge.
    if (thread < TILE_WORDS) words[thread] = 0u;
    barrier();
    for (uint i = thread; i < TILE_ROWS && start + i < count; i += THREADS) {
        if (keep(spanFirst + first + start + i)) atomicOr(words[i >> 5], 1u << (i & 31u));
    }
    barrier();
    bits = words[thread % TILE_WORDS];
    barrier();
#endif
    uint upTo = uint(bitCount(bits));
    for (uint reach = 1u; reach < TILE_WORDS; reach <<= 1) {
        if (thread < TILE_WORDS) words[thread] = upTo;
        barrier();
        if (thread >= reach && thread < TILE_WORDS) upTo += words[thread - reach];
        barrier();
    }
    if (thread >= TILE_WORDS) return;
    uint tile = (first + start) / TILE_ROWS, word = tile * TILE_WORDS + thread;
    selection[word] = bits;
    selection[ranksAt() + word] = upTo - uint(bitCount(bits));
    if (thread == TILE_WORDS - 1u) selection[tilesAt() + tile] = upTo;
}
