#include "volume/hit.glsl"

in vec3 normal;
out vec2 hit;

void main() { hit = packHit(1.0 / gl_FragCoord.w, normal, gl_FrontFacing); }
