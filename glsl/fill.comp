// Sets a run of words.
layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Words { uint words[]; };
uniform uint first, count, word;

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) words[first + i] = word;
}
