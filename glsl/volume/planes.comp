// Finds the colour and the depth of the nearest of three slices. Where one is darker than the window, rays pass.
#include "volume/ray.glsl"
#include "volume/window.glsl"

uniform vec3 crossing; // of the planes, in voxels
uniform vec4 rimColors[3];

vec4 paint(ivec2 pixel) {
    Ray ray = rayThrough(pixel);
    vec3 depths = (crossing - ray.eye) / ray.along;
    vec4 nearest = vec4(0);
    for (int axis = 0; axis < 3; axis++) {
        vec3 position = ray.eye + depths[axis] * ray.along, room = min(position - vec3(boxLo), vec3(boxHi) - position);
        room[axis] = 1e9;
        float margin = min(room.x, min(room.y, room.z)), raw = smoothRaw(position);
        bool rim = margin < 0.003 * depths[axis] * lens.y * length(ray.along);
        bool seen = margin >= 0.0 && depths[axis] > near && (rim || !missing(raw) && windowed(raw) > 0.02);
        if (seen && (nearest.a == 0.0 || depths[axis] < nearest.a)) {
            nearest = vec4(rim ? rimColors[axis].rgb : mapped(windowed(tame(raw))).rgb, depths[axis]);
        }
    }
    return nearest;
}
