// Turns densities into colours.
#include "marks/pixels.glsl"
#include "marks/density.glsl"

uniform vec4 ground, ink, from, to;
uniform bool dimmed; // something is lit

// Sparse rows are nearly opaque. The denser they are, the more it takes, so that their structure shows.
float opacity(int plane, float amount, float contrast) {
    float typical = exp2(float(tallies[plane].y) / 16.0 / max(float(tallies[plane].x), 1.0));
    return amount / (amount + ONE * (0.35 + contrast * (typical - 1.0)));
}

void paint(ivec2 pixel) {
    ivec2 at = ivec2((vec2(pixel) + 0.5) * vec2(size) / vec2(imageSize(target))); // a draft may be smaller than its densities
    float rows = opacity(ROWS, float(density[placeOf(ROWS, at)]), 1.6);
    // The densest places go on from the ink, away from the ground.
    vec3 beyond = vec3(step(ground.g, 0.5)), color = mix(ink.rgb, beyond, rows * rows * rows);
    color = mix(ground.rgb, color, dimmed ? 0.3 * rows : rows);
    float lit = float(density[placeOf(LIT, at)]);
    if (lit > 0.0) {
        float along = float(density[placeOf(LIT_ENDS, at)]) / lit;
        color = mix(color, mix(from.rgb, to.rgb, smoothstep(0.2, 0.8, along)), opacity(LIT, lit, 0.7));
    }
    imageStore(target, pixel, vec4(color, 1.0));
}
