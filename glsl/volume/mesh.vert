#include "volume/normal.glsl"

in uvec4 vertex;
uniform mat4 voxelToClip;
uniform mat3 worldToEye;
out vec3 normal;

void main() {
    normal = worldToEye * unfoldDirection(unpackSnorm2x16(vertex.w));
    gl_Position = voxelToClip * vec4(uintBitsToFloat(vertex.xyz), 1);
}
