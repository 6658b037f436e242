// Calls paint on each pixel of some rows of the target.

layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8) restrict uniform image2D target;

uniform int firstRow, endRow;

void paint(ivec2 pixel);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, firstRow);
    if (pixel.x < imageSize(target).x && pixel.y < endRow) paint(pixel);
}
