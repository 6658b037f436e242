// Gathers light along each pixel's ray or, with MAXIMUM, finds its greatest value. With PICK, it gives the depth that shows most.
#include "volume/ray.glsl"
#include "volume/window.glsl"
#include "volume/normal.glsl"

uniform sampler2D transfer; // over the window: a colour, and the extinction for a length of 1
uniform vec2 visible;       // the part of the window that has any
uniform sampler2D planes;
uniform mat3 gradientToEye;
uniform vec4 background;
uniform float stride; // in voxels

const float opaque = 0.98;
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

// lit shades a colour as a surface where the values are steep, and leaves it where they are flat or just cut open.
vec3 lit(vec3 color, vec3 p, vec3 toEye) {
    const vec2 d = vec2(0.8, -0.8);
    vec3 gradient = (d.xyy * smoothExcess(p + d.xyy) + d.yyx * smoothExcess(p + d.yyx)
                   + d.yxy * smoothExcess(p + d.yxy) + d.xxx * smoothExcess(p + d.xxx)) * windowGain;
    vec3 normal = normalize(gradientToEye * gradient / max(largest(gradient), 1e-20) + 1e-9);
    normal = faceforward(normal, -toEye, normal);
    float gloss = max(dot(normal, normalize(key + toEye)), 0.0);
    gloss *= gloss; gloss *= gloss; gloss *= gloss; gloss *= gloss;
    vec3 shaded = color * (0.28 + 0.74 * max(dot(normal, key), 0.0)) + 0.14 * gloss * gloss;
    return mix(0.85 * color, min(shaded, 1.0), min(largest(gradient) * 25.0, 1.0) * clamp(-0.25 * beyondClip(p) - 0.5, 0.0, 1.0));
}

void note(float strength, float number) {
    strongestAt = strength > strongest ? number : strongestAt;
    strongest = max(strongest, strength);
}

// gather takes the next four samples, or those that are left. Their reads overlap, and they share one gradient.
void gather(vec3 origin, vec3 pace, float number, float count, float thickness, vec3 toEye) {
    vec4 along;
    for (int i = 0; i < 4; i++) {
        float raw = smoothRaw(origin + (number + i) * pace);
        along[i] = mix(windowed(tame(raw)), -1.0, missing(raw) || number + i >= count);
    }
#ifdef MAXIMUM
    for (int i = 0; i < 4; i++) note(along[i], number + i);
    gathered.a = float(strongest >= 1.0);
#else
    vec4 sum = vec4(0);
    float middle = 0.0;
    for (int i = 0; i < 4; i++) {
        vec4 matter = texelFetch(transfer, ivec2(clamp(along[i], 0.0, 1.0) * (ENTRIES - 1) + 0.5, 0), 0);
        float strength = step(0.0, along[i]) * (1.0 - exp(-matter.a * thickness)) * (1.0 - gathered.a - sum.a);
        sum += strength * vec4(matter.rgb, 1);
        middle += strength * i;
        note(strength, number + i);
    }
    if (sum.a > 0.0) gathered += sum.a * vec4(lit(sum.rgb / sum.a, origin + (number + middle / sum.a) * pace, toEye), 1);
#endif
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
    // Both loops have one way out, where neighbouring rays fall back into step.
    for (float number = 0.0; min(count - number, opaque - gathered.a) > 0.0; number += 4.0) {
        float exit = number;
        do {
            number = exit;
            ivec3 block = clamp(ivec3(origin + number * pace), ivec3(0), lastVoxel) / BLOCK;
            vec3 exits = vec3(block * BLOCK) * perAxis + exitBias;
            exit = mix(min(max(ceil(min(exits.x, min(exits.y, exits.z))), number + 1.0), count), number, matters(block));
        } while (exit > number);
        gather(origin, pace, number, count, thickness, toEye);
    }
#if defined(PICK)
    return vec4(strongestAt < 0.0 ? 0.0 : (first + phase + strongestAt) * spacing);
#elif defined(MAXIMUM)
    return mix(behind, mapped(strongest), min(strongest * 16.0, 1.0)); // the darkest fade into the background
#else
    gathered /= gathered.a < opaque ? 1.0 : gathered.a;
    return gathered + (1.0 - gathered.a) * behind;
#endif
}
