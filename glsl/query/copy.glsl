// Defines COPY, which copies fields of a row from the buffer FROM to the buffer TO. The fields are listed in lookups,
// three words each: the offset there, the offset here, and the width with two flags.
// One bit stays one bit; 8 and 16 become 32.

void COPY(uint list, uint fields, uint fromIndex, uint fromStride, uint toIndex, uint toStride, bool missing) {
    const uint SIGNED = 0x100u, NULL_FLAG = 0x200u;
    for (uint entry = list; entry < list + 3u * fields; entry += 3u) {
        uint from = lookups[entry] * fromStride, to = lookups[entry + 1u] * toStride;
        uint form = lookups[entry + 2u], bits = form & 0xffu, words = bits / 32u;
        for (uint n = 0u; n < words; n++) TO[to + toIndex * words + n] = FROM[from + fromIndex * words + n];
        if (words != 0u) continue;
        uint word = FROM[from + fromIndex / 32u * bits + fromIndex % 32u * bits / 32u];
        int shift = int(fromIndex * bits % 32u);
        uint value = (form & SIGNED) != 0u ? uint(bitfieldExtract(int(word), shift, int(bits))) : bitfieldExtract(word, shift, int(bits));
        if (bits > 1u) {
            TO[to + toIndex] = value;
        } else if (value != 0u || missing && (form & NULL_FLAG) != 0u) {
            atomicOr(TO[to + toIndex / 32u], 1u << toIndex % 32u);
        }
    }
}

#undef COPY
#undef FROM
#undef TO
