// Adds a smooth line for each row: each step along its longer axis is shared between two pixels.
#include "marks/rows.glsl"
#include "marks/camera.glsl"

void visit(uint row) {
    vec3 start = position(0, row), end = position(3, row), a = seen(start), b = seen(end);
    if (!finite(start) || !finite(end) || max(a.z, b.z) < NEAREST) return;
    vec3 cut = mix(a, b, (NEAREST - a.z) / (b.z - a.z));
    vec2 from = projected(a.z < NEAREST ? cut : a), to = projected(b.z < NEAREST ? cut : b);
    bool steep = abs(to.y - from.y) > abs(to.x - from.x);
    if (steep) {
        from = from.yx;
        to = to.yx;
    }
    vec2 run = to - from;
    float perStep = run.x == 0.0 ? 0.0 : 1.0 / run.x, weight = float(every) * length(vec2(1.0, run.y * perStep));
    float last = min(round(max(from.x, to.x)), float(steep ? size.y : size.x));
    for (float x = max(round(min(from.x, to.x)), 0.0); x <= last; x++) {
        float along = clamp((x - from.x) * perStep, 0.0, 1.0), y = from.y + along * run.y, upper = fract(y);
        ivec2 below = ivec2(x, floor(y)), above = below + ivec2(0, 1);
        if (steep) {
            below = below.yx;
            above = above.yx;
        }
        deposit(plane, below, weight * (1.0 - upper));
        deposit(plane, above, weight * upper);
        if (plane == LIT) {
            deposit(LIT_ENDS, below, weight * along * (1.0 - upper));
            deposit(LIT_ENDS, above, weight * along * upper);
        }
    }
}
