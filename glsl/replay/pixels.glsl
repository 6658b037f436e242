// The frame of a compute shader that paints each pixel of the canvas from its value in a layer.
layout(local_size_x = GROUP) in;

uniform usamplerBuffer Layer;
layout(std430) writeonly restrict buffer Picture { uint picture[]; };
uniform uvec2 span; // first and end

void paint(uint pixel, uint value);

void main() {
    uint pixel = span.x + gl_GlobalInvocationID.x;
    if (pixel < span.y) paint(pixel, texelFetch(Layer, int(pixel)).x);
}
