// Directions, folded onto an octahedron to fit in two numbers.

// largest is a length that neither overflows nor vanishes.
float largest(vec3 v) { return max(abs(v.x), max(abs(v.y), abs(v.z))); }

vec2 signs(vec2 v) { return mix(vec2(-1), vec2(1), greaterThanEqual(v, vec2(0))); }

vec2 foldDirection(vec3 v) {
    v /= max(abs(v.x) + abs(v.y) + abs(v.z), 1e-30);
    return v.z >= 0.0 ? v.xy : (1.0 - abs(v.yx)) * signs(v.xy);
}

vec3 unfoldDirection(vec2 folded) {
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    return normalize(vec3(folded + min(z, 0.0) * signs(folded), z));
}
