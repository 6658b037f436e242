// Marks the tiles of 32 pixels that the strokes up to `earlier` can still change.
// The marks fit the nearest cache, where the pixels do not.
layout(local_size_x = GROUP) in;

layout(std430) readonly restrict buffer Layer { uint writers[]; };
layout(std430) restrict buffer Settled { uint anyOpen; uint openTiles[]; };
uniform uint pixelCount;
uniform uint earlier;
uniform uint firstWord;

shared uint open;

void main() {
    uint word = firstWord + gl_WorkGroupID.x;
    if (gl_LocalInvocationID.x == 0u) open = 0u;
    memoryBarrierShared();
    barrier();
    for (uint i = gl_LocalInvocationID.x; i < 1024u; i += uint(GROUP)) {
        uint pixel = word * 1024u + i;
        if (pixel < pixelCount && writers[pixel] <= earlier) atomicOr(open, 1u << (i >> 5));
    }
    memoryBarrierShared();
    barrier();
    if (gl_LocalInvocationID.x == 0u) {
        openTiles[word] = open;
        if (open != 0u && anyOpen == 0u) anyOpen = 1u;
    }
}
