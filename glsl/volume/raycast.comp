// Finds where each pixel's ray first crosses the level. Distances along a ray are depths in eye space.
#include "volume/picture.glsl"
#include "volume/field.glsl"
#include "volume/hit.glsl"

uniform mat4 eyeToVoxel;
uniform mat3 gradientToEye;
uniform vec2 lens, centre;
uniform float near;

const float stride = 0.8; // in voxels

float smoothExcess(vec3 position) {
#if defined(WIDE_INTEGERS)
    Cell cell = cellAround(position);
    return trilinear(cell.below, cell.above, cell.offset).w;
#else
    float texel = textureLod(samples, (position + 0.5) / vec3(lastVoxel + 1), 0.0).x;
#if defined(UNORM)
    return (texel + 3e-7) * UNORM - levelRounded; // a plateau at the level stays inside despite rounding
#else
    return tame(texel - levelRounded);
#endif
#endif
}

vec3 smoothGradient(vec3 p) {
    const vec2 d = vec2(1, 0);
    return vec3(smoothExcess(p + d.xyy) - smoothExcess(p - d.xyy), smoothExcess(p + d.yxy) - smoothExcess(p - d.yxy),
                smoothExcess(p + d.yyx) - smoothExcess(p - d.yyx));
}

vec4 paint(ivec2 pixel) {
    vec2 screen = centre + (2.0 * vec2(pixel) + 1.0) / vec2(pictureSize) - 1.0;
    vec3 eye = eyeToVoxel[3].xyz, ray = mat3(eyeToVoxel) * vec3(screen * lens, -1);
    ray = mix(ray, vec3(1e-9), lessThan(abs(ray), vec3(1e-9)));
    vec3 toLo = (vec3(boxLo) - eye) / ray, toHi = (vec3(boxHi) - eye) / ray;
    vec3 enter = min(toLo, toHi), leave = max(toLo, toHi);
    float start = max(max(enter.x, enter.y), max(enter.z, near)), span = min(leave.x, min(leave.y, leave.z)) - start;
    if (!(span > 0.0)) return vec4(0);

    // From here on, t counts voxels from where the ray enters, which keeps it precise.
    float voxelsPerDepth = length(ray), end = span * voxelsPerDepth;
    vec3 origin = eye + start * ray, direction = ray / voxelsPerDepth, perAxis = 1.0 / direction;
    vec3 exitBias = (step(0.0, direction) * BLOCK - origin) * perAxis;
    bool inside = smoothExcess(origin) >= 0.0, found = false;
    int side = inside ? 1 : -1;
    float t = 0.0, before = 0.0;
    while (!found && t < end) {
        float exit = t;
        ivec3 block;
        do {
            t = exit;
            block = clamp(ivec3(origin + (t + 0.01) * direction), ivec3(0), lastVoxel) / BLOCK;
            vec3 exits = vec3(block * BLOCK) * perAxis + exitBias;
            exit = min(max(min(exits.x, min(exits.y, exits.z)), t + 0.02), end);
        } while (blockSide(block) == side && exit < end);
        do {
            before = t;
            t = min(t + stride, exit);
            found = (smoothExcess(origin + t * direction) >= 0.0) != inside;
        } while (!found && t < exit);
    }
    if (!found) return vec4(0);

    for (int i = 0; i < 6; i++) {
        float middle = 0.5 * (before + t);
        bool past = (smoothExcess(origin + middle * direction) >= 0.0) != inside;
        t = past ? middle : t;
        before = past ? before : middle;
    }
    vec3 downhill = -smoothGradient(origin + t * direction);
    vec3 normal = largest(downhill) > 0.0 ? gradientToEye * (downhill / largest(downhill)) : vec3(0, 0, -side);
    return vec4(packHit(start + t / voxelsPerDepth, normal, !inside), 0, 0);
}
