// One digit of a stable radix sort. COUNT counts the digits of each block of records, SCAN runs the counts through
// each segment of blocks, the host does so through the segments, and MOVE puts the records in their places.
// Each word of the records is an array of its own.

layout(local_size_x = THREADS) in;

layout(std430) restrict buffer Counters { uint counters[]; };
layout(std430) restrict buffer Segments { uint segments[]; };

const uint DIGITS = 256u, SEGMENT_BLOCKS = 256u;

uniform uint first, count; // of this piece: records, or for SCAN the digits of segments
uniform uint blockRows, blocks;

#ifdef SCAN

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    uint own = first + gl_GlobalInvocationID.x, firstBlock = own / DIGITS * SEGMENT_BLOCKS, running = 0u;
    for (uint block = firstBlock; block < min(firstBlock + SEGMENT_BLOCKS, blocks); block++) {
        uint at = block * DIGITS + own % DIGITS, counted = counters[at];
        counters[at] = running;
        running += counted;
    }
    segments[own] = running;
}

#else

#if FETCHED
uniform usamplerBuffer texels;

uint recordWord(uint at) { return texelFetch(texels, int(at)).x; }
#else
layout(std430) restrict readonly buffer Records { uint records[]; };

uint recordWord(uint at) { return records[at]; }
#endif

uniform uint word, shift; // of the digit; the words after it are still needed, and those before are done
uniform uint words;
uniform uvec3 from, to;   // chunks: first row, rows, and words from one bit of a row to the next

uint digitOf(uint i) { return recordWord(word * 32u * from.z + i) >> shift & 0xffu; }

uint segmentStart(uint block, uint digit) { return segments[block / SEGMENT_BLOCKS * DIGITS + digit]; }

#ifdef MOVE
layout(std430) restrict writeonly buffer Moved { uint moved[]; };

void move(uint i, uint place) {
    if (place - to.x >= to.y) return;
    for (uint w = word; w < words; w++) moved[w * 32u * to.z + place - to.x] = recordWord(w * 32u * from.z + i);
}
#endif

#if SOFTWARE

// A thread walks a block in order, with counters of its own.
void main() {
    uint block = first / blockRows + gl_GlobalInvocationID.x, own[DIGITS];
    if (block >= blocks) return;
    for (uint digit = 0u; digit < DIGITS; digit++) {
#ifdef MOVE
        own[digit] = segmentStart(block, digit) + counters[block * DIGITS + digit];
#else
        own[digit] = 0u;
#endif
    }
    for (uint i = block * blockRows; i < min((block + 1u) * blockRows, first + count); i++) {
        uint before = own[digitOf(i)]++;
#ifdef MOVE
        move(i, before);
#endif
    }
#ifdef COUNT
    for (uint digit = 0u; digit < DIGITS; digit++) counters[block * DIGITS + digit] = own[digit];
#endif
}

#else

// A work group takes a block, a record to each thread at a time. Each thread also looks after one digit.
shared uint running[DIGITS];
shared uint holders[THREADS / 32][DIGITS]; // a bit for each thread whose record has the digit

void main() {
    uint thread = gl_LocalInvocationID.x, block = first / blockRows + gl_WorkGroupID.x;
    uint start = block * blockRows, end = min(start + blockRows, first + count);
#ifdef COUNT
    running[thread] = 0u;
    barrier();
    for (uint i = start + thread; i < end; i += THREADS) atomicAdd(running[digitOf(i)], 1u);
    barrier();
    counters[block * DIGITS + thread] = running[thread];
#else
    uint next = segmentStart(block, thread) + counters[block * DIGITS + thread];
    for (; start < end; start += THREADS) {
        running[thread] = next;
        for (uint n = 0u; n < THREADS / 32; n++) holders[n][thread] = 0u;
        uint i = start + thread, digit = digitOf(min(i, end - 1u));
        barrier();
        if (i < end) atomicOr(holders[thread / 32u][digit], 1u << thread % 32u);
        barrier();
        uint place = running[digit] + bitCount(holders[thread / 32u][digit] & (1u << thread % 32u) - 1u);
        for (uint n = 0u; n < thread / 32u; n++) place += bitCount(holders[n][digit]);
        for (uint n = 0u; n < THREADS / 32; n++) next += bitCount(holders[n][thread]);
        if (i < end) move(i, place);
        barrier();
    }
#endif
}

#endif
#endif
