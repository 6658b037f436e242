// Lights the pixels that show a cell whose bit is set, and veils the rest of the grid.
#include "marks/pixels.glsl"

layout(std430) restrict readonly buffer Bits { uint bits[]; };

uniform ivec3 dims;
uniform vec3 corner, right, up; // the picture's lower left, and a pixel's sides, in cells
uniform vec4 light, veil;

void paint(ivec2 pixel) {
    // A pixel that covers several cells looks at up to 4 x 4 of them, so that a lone one still shows.
    ivec2 taps = clamp(ivec2(ceil(vec2(length(right), length(up)))), 1, 4);
    bool inside = false, lit = false;
    for (int n = 0; n < taps.x * taps.y; n++) {
        vec2 at = vec2(pixel) + (vec2(n % taps.x, n / taps.x) + 0.5) / vec2(taps);
        ivec3 cell = ivec3(floor(corner + at.x * right + at.y * up + 0.5));
        if (any(greaterThanEqual(uvec3(cell), uvec3(dims)))) continue;
        uint bit = uint(cell.x + dims.x * (cell.y + dims.y * cell.z));
        inside = true;
        lit = lit || (bits[bit / 32u] >> bit % 32u & 1u) != 0u;
    }
    vec4 over = lit ? light : veil;
    if (inside && over.a > 0.0) imageStore(target, pixel, vec4(mix(imageLoad(target, pixel).rgb, over.rgb, over.a), 1.0));
}
