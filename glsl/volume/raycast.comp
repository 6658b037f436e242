// Finds where each pixel's ray first crosses the level. Distances along a ray are depths in eye space.
#include "volume/ray.glsl"
#include "volume/hit.glsl"

uniform mat3 gradientToEye;
uniform bool capped;

const float stride = 0.8; // in voxels

vec3 smoothGradient(vec3 p) {
    const vec2 d = vec2(1, 0);
    return vec3(smoothExcess(p + d.xyy) - smoothExcess(p - d.xyy), smoothExcess(p + d.yxy) - smoothExcess(p - d.yxy),
                smoothExcess(p + d.yyx) - smoothExcess(p - d.yyx));
}

vec4 paint(ivec2 pixel) {
    Ray ray = rayThrough(pixel);
    float start = ray.start, span = ray.end - start;
    if (!(span > 0.0)) return vec4(0);

    // From here on, t counts voxels from where the ray enters, which keeps it precise.
    float voxelsPerDepth = length(ray.along), end = span * voxelsPerDepth;
    vec3 origin = ray.eye + start * ray.along, direction = ray.along / voxelsPerDepth, perAxis = 1.0 / direction;
    vec3 exitBias = (step(0.0, direction) * BLOCK - origin) * perAxis;
    bool inside = smoothExcess(origin) >= 0.0, found = false;
    if (inside && capped && start > near) return vec4(packHit(start, gradientToEye * ray.entrance, true), 0, 0);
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
