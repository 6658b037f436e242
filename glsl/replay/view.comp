// Shows the canvas at any scale. Each pixel of the target is the mean of the area that it covers,
// so enlarged pixels have crisp edges and a reduced canvas does not shimmer as it moves.
layout(local_size_x = 16, local_size_y = 16) in;

uniform usamplerBuffer Picture;
uniform writeonly image2D target;
uniform ivec2 targetSize;
uniform int firstRow;
uniform ivec2 canvasSize;
uniform vec2 corner; // of the target's top left, on the canvas
uniform float reach; // canvas pixels across one of the target
uniform vec3 surround;

// More samples an axis would pass the loop limit of software drivers.
const int mostSamples = 32;

vec3 colorAt(int x, int y) { return unpackUnorm4x8(texelFetch(Picture, y * canvasSize.x + x).x).rgb; }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, firstRow);
    if (any(greaterThanEqual(pixel, targetSize))) return;
    vec2 low = corner + vec2(pixel) * reach;
    vec2 from = clamp(low, vec2(0), vec2(canvasSize)), to = clamp(low + reach, vec2(0), vec2(canvasSize));
    int stride = int(reach) / mostSamples + 1;
    vec3 sum = vec3(0);
    float weight = 0.0;
    for (int y = int(from.y); float(y) < to.y; y += stride) {
        float height = min(float(y + stride), to.y) - max(float(y), from.y);
        for (int x = int(from.x); float(x) < to.x; x += stride) {
            float area = height * (min(float(x + stride), to.x) - max(float(x), from.x));
            sum += area * colorAt(x, y);
            weight += area;
        }
    }
    precise vec2 whole = (low + reach) - low; // as rounded, so that the inside is covered exactly
    vec3 color = weight > 0.0 ? mix(surround, sum / weight, min(weight / (whole.x * whole.y), 1.0)) : surround;
    imageStore(target, ivec2(pixel.x, targetSize.y - 1 - pixel.y), vec4(color, 1));
}
