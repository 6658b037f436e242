// Adds rows to the slots of their groups. A slot has SLOT_WORDS words, the last MEASURE_WORDS of them its measures.
// Where all slots fit in shared memory, a work group gathers there and merges once at its end.
// With PRIVATE each thread gathers alone, as atomics take llvmpipe far longer than the rest of a row.
#include "query/status.glsl"

layout(local_size_x = THREADS) in;
layout(std430) restrict buffer Slots { uint slots[]; };

uniform uint first, count, rowsEach, slotCount;
uniform uint copies; // of the slots in shared memory, so that threads seldom meet; a power of two, or 0

#if PRIVATE
uint near[SHARED_WORDS];

uint addNear(uint at, uint value) {
    uint before = near[at];
    near[at] = before + value;
    return before;
}

void raiseNear(uint at, uint value) { near[at] = max(near[at], value); }
#else
shared uint near[SHARED_WORDS];

uint addNear(uint at, uint value) { return atomicAdd(near[at], value); }

void raiseNear(uint at, uint value) {
    if (value > near[at]) atomicMax(near[at], value);
}
#endif

bool gathering, stopped = false;
uint slotAt, nearAt;

void enter(uint slot) {
    slotAt = slot * SLOT_WORDS + (SLOT_WORDS - MEASURE_WORDS);
    nearAt = (PRIVATE != 0 ? slot : slot * copies + (gl_LocalInvocationID.x & (copies - 1u))) * MEASURE_WORDS;
}

uint addWord(uint word, uint value) {
    if (gathering) return addNear(nearAt + word, value);
    return atomicAdd(slots[slotAt + word], value);
}

// One word of a wide sum. Each wrap-around is seen by just one thread, which passes it on.
void addLimb(uint word, uint value, inout uint carry) {
    value += carry;
    carry = uint(value < carry);
    if (value != 0u) carry = uint(addWord(word, value) + value < value);
}

void raiseWord(uint word, uint value) {
    if (gathering) {
        raiseNear(nearAt + word, value);
    } else if (value > slots[slotAt + word]) {
        atomicMax(slots[slotAt + word], value);
    }
}

void flagWord(uint word, uint flags) {
    if (flags != 0u) atomicOr(slots[slotAt + word], flags);
}

void giveUp() {
    crowded = 1u;
    stopped = true;
}

void visit(uint row);
void merge(uint from);

void main() {
    uint thread = gl_LocalInvocationID.x, entries = slotCount * copies;
    uint firstOwn = PRIVATE != 0 ? 0u : thread, sharers = PRIVATE != 0 ? 1u : uint(THREADS);
    gathering = GATHERING;
    if (GATHERING) {
        for (uint i = firstOwn; i < entries * MEASURE_WORDS; i += sharers) near[i] = 0u;
    }
#if !PRIVATE
    barrier();
#endif
    if (HASHED) stopped = crowded != 0u;
    uint start = gl_WorkGroupID.x * THREADS * rowsEach, end = min(start + THREADS * rowsEach, count);
    for (uint i = start + thread; i < end && !stopped; i += THREADS) visit(first + i);
#if !PRIVATE
    barrier();
#endif
    gathering = false;
    if (GATHERING) {
        for (uint entry = firstOwn; entry < entries; entry += sharers) {
            enter(entry / copies);
            merge(entry * MEASURE_WORDS);
        }
    }
}
