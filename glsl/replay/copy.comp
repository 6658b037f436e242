// Copies a keyframe. On a GPU, a shader does that some four times as fast as glCopyBufferSubData.
layout(local_size_x = GROUP) in;

layout(std430) readonly restrict buffer Keyframe { uint keyframe[]; };
layout(std430) writeonly restrict buffer Layer { uint layer[]; };
uniform uvec2 span; // first and end

void main() {
    uint pixel = span.x + gl_GlobalInvocationID.x;
    if (pixel < span.y) layer[pixel] = keyframe[pixel];
}
