#include "volume/field.glsl"
#include "volume/slab.glsl"

uint bitsBeforeClip(ivec3 start) {
    float beyond = beyondClip(vec3(start));
    if (clip.x == 0.0) return beyond > 0.0 ? 0u : ~0u;
    float crossing = clamp(-beyond / clip.x, -1.0, 32.0);
    return clip.x > 0.0 ? lowBits(int(floor(crossing)) + 1) : ~lowBits(int(ceil(crossing)));
}

// classify returns a bit for each voxel of a word that is inside. It reads only blocks that the surface may cross.
uint classify(int word) {
    const uint runBits = (1u << BLOCK) - 1u;
    ivec3 start = wordStart(word);
    bool rowInBox = start.yz == clamp(start.yz, boxLo.yz, boxHi.yz);
    uint wanted = rowInBox ? bitsBetween(start.x, boxLo.x, boxHi.x) : 0u;
    if (clip.xyz != vec3(0)) wanted &= bitsBeforeClip(start);
    start = clamp(start, ivec3(0), lastVoxel);

    uint inside = 0u, unknown = 0u;
    for (int bit = 0; bit < 32; bit += BLOCK) {
        int side = blockSide(ivec3(min(start.x + bit, lastVoxel.x), start.yz) / BLOCK);
        inside |= side > 0 ? runBits << bit : 0u;
        unknown |= side == 0 ? runBits << bit : 0u;
    }
    for (unknown &= wanted; unknown != 0u;) {
        int run = findLSB(unknown) & -BLOCK;
        for (int i = 0; i < BLOCK; i++) {
            inside |= uint(rawExcess(ivec3(min(start.x + run + i, lastVoxel.x), start.yz)) >= 0.0) << (run + i);
        }
        unknown &= ~(runBits << run);
    }
    return inside & wanted;
}
