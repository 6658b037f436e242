// A pixel's ray through the region, up to the clip plane. Distances along it are depths in eye space.
#include "volume/picture.glsl"
#include "volume/field.glsl"

uniform mat4 eyeToVoxel;
uniform vec2 lens, centre;
uniform float near;

struct Ray {
    vec3 inEye, eye, along; // the last two in voxels
    float start, end;
    vec3 entrance;          // the outward normal of the face that it comes in by
};

Ray rayThrough(ivec2 pixel) {
    Ray ray;
    ray.inEye = vec3((centre + (2.0 * vec2(pixel) + 1.0) / vec2(pictureSize) - 1.0) * lens, -1);
    ray.eye = eyeToVoxel[3].xyz;
    ray.along = mat3(eyeToVoxel) * ray.inEye;
    ray.along = mix(ray.along, vec3(1e-9), lessThan(abs(ray.along), vec3(1e-9)));
    vec3 toLo = (vec3(boxLo) - ray.eye) / ray.along, toHi = (vec3(boxHi) - ray.eye) / ray.along;
    vec3 enter = min(toLo, toHi), leave = max(toLo, toHi);
    ray.start = max(max(enter.x, enter.y), max(enter.z, near));
    ray.end = min(leave.x, min(leave.y, leave.z));
    ray.entrance = -sign(ray.along) * step(ray.start, enter);

    float rate = dot(clip.xyz, ray.along), toClip = -beyondClip(ray.eye) / (rate == 0.0 ? 1e-20 : rate);
    if (rate >= 0.0) {
        ray.end = min(ray.end, toClip);
    } else if (toClip > ray.start) {
        ray.start = toClip;
        ray.entrance = clip.xyz;
    }
    return ray;
}
