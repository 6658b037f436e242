// Makes a selection of the rows that pass both screen and keep, a tile to a work group.
// It leaves each tile's own count, which the host turns into a running one.
#include "query/selection.glsl"

layout(local_size_x = THREADS) in;
layout(std430) restrict writeonly buffer Selection { uint selection[]; };

const uint ROWS_EACH = TILE_ROWS / THREADS;

uniform uint first, count; // of this piece, within the span

const uint RUNS = 16u; // of as many words

shared uint words[TILE_WORDS + RUNS];

bool screen(uint row);
bool keep(uint row);

// The nth of this thread's rows in the tile. On a GPU, the loads of neighbouring threads merge if their rows adjoin.
uint own(uint n) {
    return SOFTWARE ? gl_LocalInvocationID.x * ROWS_EACH + n : n * THREADS + gl_LocalInvocationID.x;
}

// Returns bit n if the nth of this thread's rows passes the screen.
uint screened(uint start, uint n) {
    uint i = start + own(n);
    return (uint(screen(spanFirst + first + min(i, count - 1u))) & uint(i < count)) << n;
}

// Returns a bit for each of this thread's rows. All are screened first, so that those loads need not wait for one another.
uint test(uint start) {
    uint bits = 0u;
#if ABREAST
    for (uint n = 0u; n < ROWS_EACH; n += 8u) {
        bits |= screened(start, n) | screened(start, n + 1u) | screened(start, n + 2u) | screened(start, n + 3u)
              | screened(start, n + 4u) | screened(start, n + 5u) | screened(start, n + 6u) | screened(start, n + 7u);
    }
#else
    for (uint n = 0u; n < ROWS_EACH; n++) bits |= screened(start, n);
#endif
#if HAS_KEEP
    // With few rows left a thread goes straight to them. With many it stays in step with its neighbours.
    uint left = SOFTWARE || bitCount(bits) <= ROWS_EACH / 8u ? bits : ~0u >> 32u - ROWS_EACH;
    for (; left != 0u; left &= left - 1u) {
        uint n = findLSB(left);
        if ((bits >> n & 1u) != 0u && !keep(spanFirst + first + start + own(n))) bits ^= 1u << n;
    }
#endif
    return bits;
}

// Replaces each of a run of words by the sum of those before it, and returns the sum of all.
uint accumulate(uint from) {
    uint sum = 0u;
    for (uint i = from; i < from + RUNS; i++) {
        uint next = words[i];
        words[i] = sum;
        sum += next;
    }
    return sum;
}

void main() {
    uint thread = gl_LocalInvocationID.x, start = gl_WorkGroupID.x * TILE_ROWS, bits = test(start);
    if (!SOFTWARE) {
        if (thread < TILE_WORDS) words[thread] = 0u;
        barrier();
        for (; bits != 0u; bits &= bits - 1u) atomicOr(words[own(findLSB(bits)) / 32u], 1u << thread % 32u);
        barrier();
        bits = words[thread % TILE_WORDS];
        barrier();
    }
    // Running counts within runs of words, and then of the runs: llvmpipe takes long over each barrier.
    if (thread < TILE_WORDS) words[thread] = uint(bitCount(bits));
    barrier();
    if (thread < RUNS) words[TILE_WORDS + thread] = accumulate(thread * RUNS);
    barrier();
    uint tile = (first + start) / TILE_ROWS, word = tile * TILE_WORDS + thread;
    if (thread == 0u) selection[tilesAt() + tile] = accumulate(TILE_WORDS + thread); // a constant would be unrolled, and compile slower
    barrier();
    if (thread >= TILE_WORDS) return;
    selection[word] = bits;
    selection[ranksAt() + word] = words[thread] + words[TILE_WORDS + thread / RUNS];
}
