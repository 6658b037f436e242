// A volume as a field that is at least 0 inside the surface. Positions are voxel indexes.
#include "volume/bricks.glsl"

#ifdef WIDE_INTEGERS
uniform uint levelWhole;
#else
uniform float levelWhole;
#endif
uniform float levelFraction; // the level is levelWhole less this, which keeps comparisons exact
uniform float levelRounded;
uniform float reach;         // no finite texel is further from the level
uniform sampler3D blocks;
uniform ivec3 lastVoxel;
uniform ivec3 boxLo, boxHi;  // the region
uniform vec4 clip;           // a plane, which cuts away where beyondClip is positive

float beyondClip(vec3 position) { return dot(clip.xyz, position) + clip.w; }

// rawExcess is how far a voxel is above the level, in texels.
float rawExcess(ivec3 voxel) {
#if defined(WIDE_INTEGERS)
    uint texel = texelAt(voxel);
    return (texel >= levelWhole ? float(texel - levelWhole) : -float(levelWhole - texel)) + levelFraction;
#elif defined(UNORM)
    precise float above = roundEven(texelAt(voxel) * UNORM) - levelWhole + levelFraction;
    return above;
#else
    return texelAt(voxel) - levelWhole;
#endif
}

bool missing(float raw) {
#if defined(WIDE_INTEGERS) || defined(UNORM)
    return false;
#else
    return isnan(raw);
#endif
}

// tame makes NaN low and the infinities finite.
float tame(float raw) {
#if defined(WIDE_INTEGERS) || defined(UNORM)
    return raw;
#else
    return isnan(raw) ? -reach : clamp(raw, -reach, reach);
#endif
}

float excess(ivec3 voxel) { return tame(rawExcess(voxel)); }

// blockSide is 1 if all of a block is inside, -1 if all is outside, and 0 if the surface may cross it.
int blockSide(ivec3 block) {
    vec2 range = texelFetch(blocks, block, 0).xy;
    return int(range.x > levelRounded) - int(range.y < levelRounded);
}

// Cell holds the raw excess at the corners around a position, x fastest.
struct Cell {
    vec4 below, above;
    vec3 offset;
};

vec4 cornerLayer(ivec2 a, ivec2 b, int z) {
    return vec4(rawExcess(ivec3(a, z)), rawExcess(ivec3(b.x, a.y, z)), rawExcess(ivec3(a.x, b.y, z)), rawExcess(ivec3(b, z)));
}

Cell cellAround(vec3 position) {
    ivec3 first = ivec3(floor(position));
    ivec3 a = clamp(first, ivec3(0), lastVoxel), b = clamp(first + 1, ivec3(0), lastVoxel);
    return Cell(cornerLayer(a.xy, b.xy, a.z), cornerLayer(a.xy, b.xy, b.z), position - vec3(first));
}

vec4 tame(vec4 raw) { return vec4(tame(raw.x), tame(raw.y), tame(raw.z), tame(raw.w)); }

// trilinear returns the gradient and, in w, the value.
vec4 trilinear(vec4 below, vec4 above, vec3 offset) {
    vec4 rise = above - below, face = below + rise * offset.z;
    vec2 slope = face.zw - face.xy, line = face.xy + slope * offset.y;
    vec2 riseLine = mix(rise.xy, rise.zw, offset.y);
    return vec4(line.y - line.x, mix(slope.x, slope.y, offset.x), mix(riseLine.x, riseLine.y, offset.x),
                line.x + (line.y - line.x) * offset.x);
}

// smoothRaw interpolates rawExcess.
float smoothRaw(vec3 position) {
#if defined(WIDE_INTEGERS)
    Cell cell = cellAround(position);
    return trilinear(cell.below, cell.above, cell.offset).w;
#elif defined(UNORM)
    return (texelAround(position) + 3e-7) * UNORM - levelRounded; // a plateau at the level stays inside despite rounding
#else
    return texelAround(position) - levelRounded;
#endif
}

float smoothExcess(vec3 position) { return tame(smoothRaw(position)); }
