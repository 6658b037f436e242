// Draws a plane through the volume, with the contour of the level.
#include "volume/picture.glsl"
#include "volume/window.glsl"

uniform vec3 origin, pixelRight, pixelUp; // in voxels
uniform vec2 toValue;                     // from an excess: a factor and an offset
uniform float opacity;
uniform bool interpolate;
uniform float contourWidth;
uniform vec4 contourColor, background;

vec4 present(vec4 raw) { return vec4(!missing(raw.x), !missing(raw.y), !missing(raw.z), !missing(raw.w)); }

// labelColor gives neighbouring numbers hues far apart, and 0 none.
vec4 labelColor(float label) {
    uint number = uint(abs(label));
    float hue = float(number * 2654435769u >> 8) / 16777216.0;
    vec3 pure = clamp(abs(fract(hue + vec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return number == 0u ? vec4(0) : vec4(mix(vec3(1), pure, 0.85 - 0.15 * float(number % 3u)), 1);
}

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
#if defined(LABELS)
    vec4 color = labelColor(round(value * toValue.x + toValue.y)) * opacity;
#elif defined(OVERLAY)
    vec4 color = windowed(value) > 0.0 ? mapped(windowed(value)) * opacity : vec4(0);
#else
    vec4 color = mapped(windowed(value));
#endif
    color = trilinear(hasBelow, hasAbove, nearest).w > 0.5 ? color : background;

    // The field over its slope on the screen is the distance to the contour in pixels.
    vec4 field = trilinear(below, above, cell.offset);
    vec2 slope = abs(vec2(dot(field.xyz, pixelRight), dot(field.xyz, pixelUp)));
    float steeper = max(slope.x, slope.y);
    float away = abs(field.w) / (steeper * length(slope / steeper));
    float line = steeper > 0.0 && contourWidth > 0.0 ? clamp(0.5 * contourWidth + 0.5 - away, 0.0, 1.0) : 0.0;
    return color * (1.0 - line * contourColor.a) + line * contourColor;
}
