// The frame of a compute shader that visits a span of one chunk's strokes, roughly the latest first.
// A stroke's number counts from 1 through the whole log, so that 0 is none.
layout(local_size_x = GROUP) in;

layout(std430) readonly restrict buffer Pixels { uvec4 pixels[]; };
uniform uint chunkStart;
uniform uvec2 span; // first and end, within the chunk

bool idle();
void visit(uint number, uint pixel);

void main() {
    if (idle()) return;
    uint group = gl_NumWorkGroups.x - 1u - gl_WorkGroupID.x;
    uint firstQuad = span.x / 4u + group * uint(GROUP * QUADS) + gl_LocalInvocationID.x;
    for (int turn = QUADS - 1; turn >= 0; turn--) {
        uint quad = firstQuad + uint(turn * GROUP);
        if (quad * 4u >= span.y) continue;
        uvec4 four = pixels[quad];
        for (int i = 3; i >= 0; i--) {
            uint stroke = quad * 4u + uint(i);
            if (stroke >= span.x && stroke < span.y) visit(chunkStart + stroke + 1u, four[i]);
        }
    }
}
