// Draws a plane through the volume, with the contour of the level.
#include "volume/picture.glsl"
#include "volume/field.glsl"

uniform vec3 origin, pixelRight, pixelUp; // in voxels
uniform float windowStart, windowGain;
uniform sampler2D colorMap;
uniform bool interpolate;
uniform float contourWidth;
uniform vec4 contourColor, background;

vec4 present(vec4 raw) { return vec4(!missing(raw.x), !missing(raw.y), !missing(raw.z), !missing(raw.w)); }

vec4 paint(ivec2 pixel) {
    vec2 fromCentre = vec2(pixel) + 0.5 - 0.5 * vec2(pictureSize);
    vec3 position = origin + fromCentre.x * pixelRight + fromCentre.y * pixelUp;
    if (any(greaterThan(abs(position - 0.5 * vec3(lastVoxel)), 0.5 * vec3(lastVoxel + 1)))) return background;

    Cell cell = cellAround(position);
    vec4 below = tame(cell.below), above = tame(cell.above);
    // NaN takes no part in the interpolation, so it does not darken its neighbours.
    vec4 hasBelow = present(cell.below), hasAbove = present(cell.above);
    vec3 nearest = step(0.5, cell.offset), offset = interpolate ? cell.offset : nearest;
    float value = trilinear(below * hasBelow, above * hasAbove, offset).w / max(trilinear(hasBelow, hasAbove, offset).w, 0.01);
    vec4 color = texelFetch(colorMap, ivec2(clamp((value - windowStart) * windowGain, 0.0, 1.0) * 255.0 + 0.5, 0), 0);
    color = trilinear(hasBelow, hasAbove, nearest).w > 0.5 ? color : background;

    // The field over its slope on the screen is the distance to the contour in pixels.
    vec4 field = trilinear(below, above, cell.offset);
    vec2 slope = abs(vec2(dot(field.xyz, pixelRight), dot(field.xyz, pixelUp)));
    float steeper = max(slope.x, slope.y);
    float away = abs(field.w) / (steeper * length(slope / steeper));
    float line = steeper > 0.0 && contourWidth > 0.0 ? clamp(0.5 * contourWidth + 0.5 - away, 0.0, 1.0) : 0.0;
    return color * (1.0 - line * contourColor.a) + line * contourColor;
}
