// Lights the hits, FINENESS² to a pixel: key, fill and rim lights, and ambient light that folds and hollows shut out.
#include "volume/picture.glsl"
#include "volume/hit.glsl"

uniform sampler2D hits0, hits1, hits2, hits3; // of LAYERS levels
uniform sampler2D planes;                     // a colour and a depth, if PLANES is 1
uniform vec2 lens;
uniform vec4 background, backColor, frontColors[LAYERS]; // a front's opacity is that of both sides

const vec3 key = normalize(vec3(-0.5, 0.62, 0.62)), fill = normalize(vec3(0.8, -0.15, 0.55));
const float occlusionRadius = 0.075; // the volume's radius is 1
const float goldenAngle = 2.39996323;

vec3 toLinear(vec3 color) { return pow(color, vec3(2.2)); }

vec3 inEye(vec2 at, float depth) {
    return vec3((at / vec2(pictureSize * FINENESS) * 2.0 - 1.0) * lens, -1) * depth;
}

// occlusion looks along a spiral on the screen for what rises above the surface, and returns how much of the sky and of the key light that hides.
vec2 occlusion(sampler2D hits, vec2 at, vec3 position, vec3 normal, float turn) {
    const mat2 twist = mat2(cos(goldenAngle), sin(goldenAngle), -sin(goldenAngle), cos(goldenAngle));
    float radius = min(occlusionRadius, -0.2 * position.z * lens.y);
    float pixels = radius / (-position.z * lens.y) * float(pictureSize.y * FINENESS) * 0.5;
    vec2 spoke = vec2(cos(6.2831853 * turn), sin(6.2831853 * turn)), hidden = vec2(0);
    for (int i = 0; i < TAPS; i++) {
        float outward = (float(i) + fract(turn * 5.0)) / TAPS;
        ivec2 tap = clamp(ivec2(at + spoke * (1.5 + pixels * outward)), ivec2(0), pictureSize * FINENESS - 1);
        float depth = texelFetch(hits, tap, 0).x;
        vec3 toward = (inEye(vec2(tap) + 0.5, depth) - position) / radius;
        float squared = dot(toward, toward);
        float rise = max(dot(toward, normal) * inversesqrt(squared + 1e-3) - 0.12, 0.0) / (1.0 + 0.12 * squared);
        hidden += depth > 0.0 ? rise * vec2(1, 1.0 + dot(spoke, key.xy) * 1.2) : vec2(0);
        spoke = twist * spoke;
    }
    return hidden / TAPS;
}

vec3 light(vec3 position, vec3 normal, vec3 albedo, vec2 hidden) {
    vec2 open = exp(-3.2 * hidden);
    vec3 toEye = -normalize(position);
    vec3 ambient = mix(vec3(0.07, 0.06, 0.06), vec3(0.17, 0.19, 0.23), 0.5 + 0.5 * normal.y);
    vec3 keyLight = vec3(0.86, 0.82, 0.76) * max((dot(normal, key) + 0.12) / 1.12, 0.0) * mix(0.15, 1.0, open.y);
    vec3 fillLight = vec3(0.13, 0.15, 0.19) * max(dot(normal, fill), 0.0);
    float grazing = 1.0 - clamp(dot(normal, toEye), 0.0, 1.0);
    vec3 rim = vec3(0.16, 0.2, 0.27) * grazing * grazing * grazing * max(0.45 + 0.55 * normal.x, 0.0);
    float gloss = 0.11 * pow(max(dot(normal, normalize(key + toEye)), 1e-3), 36.0) * open.y;
    return albedo * (keyLight + (ambient + fillLight) * open.x) + rim * open.x + gloss;
}

// lit returns a layer's colour and opacity, and its depth.
vec4 lit(sampler2D hits, ivec2 at, vec4 front, float turn, out float depth) {
    vec2 hit = texelFetch(hits, at, 0).xy;
    depth = hit.x;
    if (!(depth > 0.0)) return vec4(0);
    vec3 position = inEye(vec2(at) + 0.5, depth), normal = hitNormal(hit);
    vec2 hidden = occlusion(hits, vec2(at) + 0.5, position, normal, turn);
    // A film is thicker seen from the side, which keeps its outline.
    float opacity = 1.0 - pow(1.0 - front.a + 1e-20, 1.0 / max(abs(dot(normal, normalize(position))), 0.25));
    return vec4(light(position, normal, toLinear(hitsFront(hit) ? front.rgb : backColor.rgb), hidden), opacity);
}

// stacked returns all layers at a place, premultiplied.
vec4 stacked(ivec2 at, float turn) {
    vec4 colors[LAYERS + PLANES], sum = vec4(0);
    float depths[LAYERS + PLANES];
    colors[0] = lit(hits0, at, frontColors[0], turn, depths[0]);
#if LAYERS > 1
    colors[1] = lit(hits1, at, frontColors[1], turn, depths[1]);
#endif
#if LAYERS > 2
    colors[2] = lit(hits2, at, frontColors[2], turn, depths[2]);
#endif
#if LAYERS > 3
    colors[3] = lit(hits3, at, frontColors[3], turn, depths[3]);
#endif
#if PLANES
    vec4 plane = texelFetch(planes, at, 0);
    colors[LAYERS] = vec4(toLinear(plane.rgb), plane.a > 0.0);
    depths[LAYERS] = plane.a * 0.9995; // so that it wins over a cap in the same place
#endif
    for (int i = 0; i < LAYERS + PLANES; i++) {
        float weight = colors[i].a;
        for (int j = 0; j < LAYERS + PLANES; j++) {
            // Where caps coincide, the later level is in front.
            bool before = j > i ? depths[j] <= depths[i] * 1.0001 : j < i && depths[i] > depths[j] * 1.0001;
            weight *= before ? 1.0 - colors[j].a : 1.0;
        }
        sum += vec4(colors[i].rgb, 1) * weight;
    }
    return sum;
}

vec4 paint(ivec2 pixel) {
    // Neighbours turn their spirals differently, so that the error is a fine grain and not an echo of an edge.
    float turn = grain(pixel);
    vec4 sum = vec4(0);
    for (int i = 0; i < FINENESS * FINENESS; i++) {
        sum += stacked(pixel * FINENESS + ivec2(i & 1, i >> 1), (turn + float(i)) / (FINENESS * FINENESS));
    }
    vec3 color = pow(sum.rgb / max(sum.a, 1e-6) + 1e-9, vec3(1.0 / 2.2));
    return mix(background, vec4(color, 1), sum.a / (FINENESS * FINENESS));
}
