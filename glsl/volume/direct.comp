// Gathers light along each pixel's ray or, with MAXIMUM, finds its greatest value. With PICK, it gives the depth that shows most.
#include "volume/ray.glsl"
#include "volume/window.glsl"
#include "volume/normal.glsl"

uniform sampler2D transfer; // over the window: a colour, and the extinction for a length of 1
uniform vec2 visible;       // the part of the window that has any
uniform sampler2D planes;
uniform mat3 gradientToEye;
uniform vec4 background;

const float stride = 0.7; // in voxels
const float opaque = 0.99;
const vec3 key = normalize(vec3(-0.4, 0.5, 0.77));

vec4 gathered = vec4(0);
float strongest = 0.0, strongestAt = -1.0;

// matters says whether a block can change the pixel.
bool matters(ivec3 block) {
    vec2 range = texelFetch(blocks, block, 0).xy - levelRounded;
#ifdef MAXIMUM
    return windowed(range.y) > strongest;
#else
    return windowed(range.y) >= visible.x && windowed(range.x) <= visible.y;
#endif
}

// lit shades a colour as a surface where the values are steep, and leaves it where they are flat.
vec3 lit(vec3 color, vec3 p, vec3 toEye) {
    const vec2 d = vec2(0.8, -0.8);
    vec3 gradient = (d.xyy * smoothExcess(p + d.xyy) + d.yyx * smoothExcess(p + d.yyx)
                   + d.yxy * smoothExcess(p + d.yxy) + d.xxx * smoothExcess(p + d.xxx)) * windowGain;
    vec3 normal = normalize(gradientToEye * gradient / max(largest(gradient), 1e-20) + 1e-9);
    normal = faceforward(normal, -toEye, normal);
    float gloss = max(dot(normal, normalize(key + toEye)), 0.0);
    gloss *= gloss; gloss *= gloss; gloss *= gloss; gloss *= gloss;
    vec3 shaded = color * (0.28 + 0.74 * max(dot(normal, key), 0.0)) + 0.14 * gloss * gloss;
    return mix(0.85 * color, min(shaded, 1.0), clamp(largest(gradient) * 25.0, 0.0, 1.0));
}

void gather(vec3 position, float number, float thickness, vec3 toEye) {
    float raw = smoothRaw(position), along = missing(raw) ? -1.0 : windowed(tame(raw)), strength = along;
#ifdef MAXIMUM
    gathered.a = float(along >= 1.0);
#else
    vec4 matter = textureLod(transfer, vec2((min(along, 1.0) * (ENTRIES - 1) + 0.5) / ENTRIES, 0.5), 0.0);
    strength = along < 0.0 ? 0.0 : (1.0 - exp(-matter.a * thickness)) * (1.0 - gathered.a);
    if (strength > 0.0) gathered += strength * vec4(lit(matter.rgb, position, toEye), 1);
#endif
    strongestAt = strength > strongest ? number : strongestAt;
    strongest = max(strongest, strength);
}

vec4 paint(ivec2 pixel) {
    Ray ray = rayThrough(pixel);
    vec4 behind = background;
#if PLANES
    vec4 plane = texelFetch(planes, pixel, 0);
    if (plane.a > 0.0) {
        ray.end = min(ray.end, plane.a);
        behind = vec4(plane.rgb, 1);
    }
#endif
    // Samples are counted from the eye, so that neighbouring regions take each of them once.
    float spacing = stride / length(ray.along), phase = grain(pixel);
    float first = ceil(ray.start / spacing - phase), count = ceil(ray.end / spacing - phase) - first;
    vec3 pace = ray.along * spacing, origin = ray.eye + (first + phase) * pace, perAxis = 1.0 / pace;
    vec3 exitBias = (step(0.0, pace) * BLOCK - origin) * perAxis, toEye = -normalize(ray.inEye);
    float thickness = spacing * length(ray.inEye);
    for (float number = 0.0; number < count && gathered.a < opaque;) {
        float exit = number;
        bool wanted;
        do {
            number = exit;
            ivec3 block = clamp(ivec3(origin + number * pace), ivec3(0), lastVoxel) / BLOCK;
            vec3 exits = vec3(block * BLOCK) * perAxis + exitBias;
            exit = min(max(ceil(min(exits.x, min(exits.y, exits.z))), number + 1.0), count);
            wanted = matters(block);
        } while (!wanted && exit < count);
        for (number = wanted ? number : exit; number < exit && gathered.a < opaque; number++) {
            gather(origin + number * pace, number, thickness, toEye);
        }
    }
#if defined(PICK)
    return vec4(strongestAt < 0.0 ? 0.0 : (first + phase + strongestAt) * spacing);
#elif defined(MAXIMUM)
    return strongest > 0.0 ? mapped(strongest) : behind;
#else
    gathered /= gathered.a < opaque ? 1.0 : gathered.a;
    return gathered + (1.0 - gathered.a) * behind;
#endif
}
