// Adds a soft disc for each row.
#include "marks/rows.glsl"
#include "marks/camera.glsl"

uniform float radius;

void visit(uint row) {
    vec3 world = position(0, row), p = seen(world);
    if (!finite(world) || p.z < NEAREST) return;
    vec2 at = projected(p);
    if (any(lessThan(at, vec2(-radius))) || any(greaterThan(at, vec2(size) + radius))) return;
    ivec2 least = ivec2(floor(at - radius)) + 1, greatest = ivec2(floor(at + radius));
    for (int y = least.y; y <= greatest.y; y++) {
        for (int x = least.x; x <= greatest.x; x++) {
            deposit(plane, ivec2(x, y), float(every) * clamp(radius - length(vec2(x, y) - at), 0.0, 1.0));
        }
    }
}
