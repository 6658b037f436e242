// The values between the two ends of a colour map.
#include "volume/field.glsl"

uniform float windowStart, windowGain;
uniform sampler2D colorMap;

// windowed takes an excess to 0 at the window's start and 1 at its end.
float windowed(float excess) { return (excess - windowStart) * windowGain; }

vec4 mapped(float along) { return texelFetch(colorMap, ivec2(clamp(along, 0.0, 1.0) * 255.0 + 0.5, 0), 0); }
