// One digit of a stable radix sort. A thread walks a block of records in order, with counters of its own.
// COUNT counts its digits, SCAN runs the counts through each segment of blocks, the host does so through the
// segments, and MOVE puts the records in their places. Each word of the records is an array of its own.

layout(local_size_x = 64) in;

layout(std430) restrict readonly buffer Records { uint records[]; };
#ifdef MOVE
layout(std430) restrict writeonly buffer Moved { uint moved[]; };
#endif
layout(std430) restrict buffer Counters { uint counters[]; };
layout(std430) restrict buffer Segments { uint segments[]; };

const uint DIGITS = 256u, SEGMENT_BLOCKS = 256u;

uniform uint first, count; // threads of this piece
uniform uint blockRows, blocks;
uniform uint word, shift;  // of the digit; the words after it are still needed, and those before are done
uniform uint words;
uniform uvec3 from, to;    // chunks: first row, rows, and words from one bit of a row to the next

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    uint thread = first + gl_GlobalInvocationID.x;
#ifdef SCAN
    uint firstBlock = thread / DIGITS * SEGMENT_BLOCKS, running = 0u;
    for (uint block = firstBlock; block < min(firstBlock + SEGMENT_BLOCKS, blocks); block++) {
        uint at = block * DIGITS + thread % DIGITS, own = counters[at];
        counters[at] = running;
        running += own;
    }
    segments[thread] = running;
#else
    for (uint i = thread * blockRows; i < min((thread + 1u) * blockRows, from.y); i++) {
        uint digit = records[word * 32u * from.z + i] >> shift & 0xffu;
        uint place = counters[thread * DIGITS + digit]++;
#ifdef MOVE
        place += segments[thread / SEGMENT_BLOCKS * DIGITS + digit] - to.x;
        if (place >= to.y) continue;
        for (uint w = word; w < words; w++) moved[w * 32u * to.z + place] = records[w * 32u * from.z + i];
#endif
    }
#endif
}
