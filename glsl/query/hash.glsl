// Defines PROBE, which finds the slot of a key of KEY_WORDS words in SLOTS, and with CLAIM adds it if it is new.
//
// No key word is zero and each is written once, so threads can claim a slot word by word without a lock:
// whoever matches all words so far goes on to the next, and the writer of the last has matched them all.

uint PROBE(uint key[KEY_WORDS], uint hash, uint capacity) {
    for (uint probe = 0u; probe < MAX_PROBES; probe++) {
        hash += probe;
        uint slot = hash & (capacity - 1u), word = 0u;
        for (; word < KEY_WORDS; word++) {
            uint seen = SLOTS[slot * SLOT_STRIDE + word];
#if CLAIM
            if (seen == 0u) seen = atomicCompSwap(SLOTS[slot * SLOT_STRIDE + word], 0u, key[word]);
            if (seen == 0u) continue;
#else
            if (seen == 0u) return NO_SLOT;
#endif
            if (seen != key[word]) break;
        }
        if (word == KEY_WORDS) return slot;
    }
    return NO_SLOT;
}

#undef PROBE
#undef SLOTS
#undef SLOT_STRIDE
#undef KEY_WORDS
#undef MAX_PROBES
#undef CLAIM
