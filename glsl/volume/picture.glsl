// The frame of a compute shader that works out each pixel of a picture alone.
layout(local_size_x = TILE, local_size_y = TILE) in;

uniform writeonly image2D picture;
uniform ivec2 pictureSize;
uniform int firstRow;

vec4 paint(ivec2 pixel);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, firstRow);
    if (all(lessThan(pixel, pictureSize))) {
        imageStore(picture, pixel, paint(pixel));
    }
}
