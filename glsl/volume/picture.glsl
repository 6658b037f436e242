// The frame of a compute shader that works out each pixel of a picture alone.
layout(local_size_x = TILE, local_size_y = TILE) in;

#ifdef OVER
layout(rgba8) uniform image2D picture; // what is painted is premultiplied, and goes over what is there
#else
uniform writeonly image2D picture;
#endif
uniform ivec2 pictureSize;
uniform int firstRow;

vec4 paint(ivec2 pixel);

// grain runs from 0 to 1, and differs well between neighbours.
float grain(ivec2 pixel) { return fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))); }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, firstRow);
    if (all(lessThan(pixel, pictureSize))) {
        vec4 color = paint(pixel);
#ifdef OVER
        color += (1.0 - color.a) * imageLoad(picture, pixel);
#endif
        imageStore(picture, pixel, color);
    }
}
