#include "volume/field.glsl"
#include "volume/cell.glsl"
#include "volume/normal.glsl"

uniform mat3 gradientToWorld;
uniform float nudge; // keeps vertices apart, so that no triangle collapses

// gradient takes central differences, and one-sided ones at the volume's faces.
vec3 gradient(ivec3 v) {
    ivec3 a = max(v - 1, 0), b = min(v + 1, lastVoxel);
    vec3 rise = vec3(excess(ivec3(b.x, v.yz)) - excess(ivec3(a.x, v.yz)),
                     excess(ivec3(v.x, b.y, v.z)) - excess(ivec3(v.x, a.y, v.z)),
                     excess(ivec3(v.xy, b.z)) - excess(ivec3(v.xy, a.z)));
    return rise * (1.5 - 0.5 * vec3(b - a));
}

// vertex returns the bits of a vertex's position in voxels, and its packed normal in the world.
uvec4 vertex(int index) {
    int at = int(texelFetch(hints, int(uint(index) / HINT_STEP)).x);
    uvec4 cell;
    do {
        cell = texelFetch(cells, at++);
    } while (index - int(cell.z) >= bitCount(cellEdges(cell)));

    uint edges = cellEdges(cell);
    for (int skipped = 0; skipped < 6; skipped++) {
        edges &= skipped < index - int(cell.z) ? edges - 1u : ~0u;
    }
    ivec3 owner = cellVoxel(cell), other = owner + cornerOffset(uint(findLSB(edges)));
    bool ownerInside = (cellCorners(cell) & 1u) != 0u;
    ivec3 inner = ownerInside ? owner : other, outer = ownerInside ? other : owner;

    // An edge that leaves the region ends at once, on a cap.
    ivec3 kept = clamp(outer, boxLo, boxHi);
    bool capped = kept != outer;
    float high = excess(inner), drop = high - excess(kept);
    float t = capped || !(drop > 0.0) ? nudge : clamp(high / drop, nudge, 1.0 - nudge);
    vec3 along = vec3(outer - inner);

    // An edge ends on the clip plane if it gets there before the level, or never reaches that.
    float rate = dot(clip.xyz, along), toClip = rate > 0.0 ? clamp(-beyondClip(vec3(inner)) / rate, nudge, 1.0 - nudge) : 1.0;
    bool clipped = !capped && rate > 0.0 && (drop <= high || toClip < t);
    t = clipped ? toClip : t;
    vec3 position = vec3(inner) + t * along;

    // Across a thin wall central differences can point the wrong way; along the edge, the drop itself is sure.
    vec3 downhill = -mix(gradient(inner), gradient(kept), t);
    float agreed = dot(downhill, along);
    downhill += max(0.25 * drop - agreed, 0.0) / dot(along, along) * along;
    float size = largest(downhill);
    vec3 normal = capped ? vec3(outer - kept) : clipped ? clip.xyz : size > 0.0 ? downhill / size : along;
    return uvec4(floatBitsToUint(position), packSnorm2x16(foldDirection(gradientToWorld * normal)));
}
