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

#ifdef EACH_LIT
const float opaque = 0.998;
#else
const float opaque = 0.98;
#endif
const vec2 evenLight = vec2(0.85, 0);
const vec3 key = normalize(vec3(-0.4, 0.5, 0.77));

// Colours are gathered unlit. The light is found afterwards, at the 16 places where the opacity passed some thresholds,
// so that a ray needs no more gradients however long it is.
vec4 gathered = vec4(0), thresholds[4], passedAt[4];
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

// lightAt returns the diffuse light and the gloss: as of a surface where the values are steep, and even where they are flat or cut open.
vec2 lightAt(vec3 p, vec3 toEye) {
    const vec2 d = vec2(0.8, -0.8);
    vec3 gradient = (d.xyy * smoothExcess(p + d.xyy) + d.yyx * smoothExcess(p + d.yyx)
                   + d.yxy * smoothExcess(p + d.yxy) + d.xxx * smoothExcess(p + d.xxx)) * windowGain;
    vec3 normal = normalize(gradientToEye * gradient / max(largest(gradient), 1e-20) + 1e-9);
    normal = faceforward(normal, -toEye, normal);
    vec2 light = vec2(0.28 + 0.76 * max(dot(normal, key), 0.0), 0.14 * pow(max(dot(normal, normalize(key + toEye)), 1e-3), 32.0));
    return mix(evenLight, light, min(largest(gradient) * 25.0, 1.0) * clamp(-0.25 * beyondClip(p) - 0.5, 0.0, 1.0));
}

vec3 lit(vec3 origin, vec3 pace, vec3 toEye) {
    vec3 sum = 1e-6 * vec3(evenLight, 1);
    while (thresholds[0].x < gathered.a) {
        vec4 weights = sqrt(thresholds[0]) * vec4(lessThan(thresholds[0], vec4(gathered.a))); // the gaps between them
        for (int j = 0; j < 4; j++) sum += weights[j] * vec3(lightAt(origin + passedAt[0][j] * pace, toEye), 1);
        // Moving them up keeps them in registers, where an index would not.
        thresholds = vec4[](thresholds[1], thresholds[2], thresholds[3], vec4(2));
        passedAt = vec4[](passedAt[1], passedAt[2], passedAt[3], vec4(0));
    }
    return min(gathered.rgb * sum.x / sum.z + gathered.a * sum.y / sum.z, gathered.a);
}

void note(float strength, float number) {
    strongestAt = strength > strongest ? number : strongestAt;
    strongest = max(strongest, strength);
}

// gather takes the next four samples, or those that are left. Their reads overlap in time.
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
    for (int i = 0; i < 4; i++) {
        vec4 matter = texelFetch(transfer, ivec2(clamp(along[i], 0.0, 1.0) * (ENTRIES - 1) + 0.5, 0), 0);
        float strength = step(0.0, along[i]) * (1.0 - exp(-matter.a * thickness)) * (1.0 - gathered.a);
#ifdef EACH_LIT
        if (strength > 0.0) {
            // One place alone would beat with the grain, and draw rings.
            vec2 light = 0.5 * (lightAt(origin + (number + i - 0.25) * pace, toEye) + lightAt(origin + (number + i + 0.25) * pace, toEye));
            matter.rgb = min(matter.rgb * light.x + light.y, 1.0);
        }
#else
        float perOpacity = 1.0 / max(strength, 1e-6);
        for (int j = 0; j < 4; j++) {
            vec4 ahead = thresholds[j] - gathered.a;
            passedAt[j] = mix(passedAt[j], number + i - 0.5 + min(ahead * perOpacity, 1.0), greaterThanEqual(ahead, vec4(0)));
        }
#endif
        gathered += strength * vec4(matter.rgb, 1);
        note(strength, number + i);
    }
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
    vec3 exitBias = (step(0.0, pace) * BLOCK - origin) * perAxis;
    float thickness = spacing * length(ray.inEye);
    for (int i = 0; i < 4; i++) {
        vec4 root = (vec4(0, 1, 2, 3) + 4.0 * i + fract(5.0 * phase)) / 16.0; // closer at first, for what is faint
        thresholds[i] = root * root;
        passedAt[i] = vec4(0);
    }
    // Both loops have one way out, where neighbouring rays fall back into step.
    for (float number = 0.0; min(count - number, opaque - gathered.a) > 0.0; number += 4.0) {
        float exit = number;
        do {
            number = exit;
            ivec3 block = clamp(ivec3(origin + number * pace), ivec3(0), lastVoxel) / BLOCK;
            vec3 exits = vec3(block * BLOCK) * perAxis + exitBias;
            exit = mix(min(max(ceil(min(exits.x, min(exits.y, exits.z))), number + 1.0), count), number, matters(block));
        } while (exit > number);
        gather(origin, pace, number, count, thickness, -normalize(ray.inEye));
    }
#if defined(PICK)
    return vec4(strongestAt < 0.0 ? 0.0 : (first + phase + strongestAt) * spacing);
#elif defined(MAXIMUM)
    return mix(behind, mapped(strongest), min(strongest * 16.0, 1.0)); // the darkest fade into the background
#else
#ifndef EACH_LIT
    gathered.rgb = lit(origin, pace, -normalize(ray.inEye));
#endif
    gathered /= gathered.a < opaque ? 1.0 : gathered.a;
    return gathered + (1.0 - gathered.a) * behind;
#endif
}
