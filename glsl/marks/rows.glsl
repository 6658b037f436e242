// Calls visit on one in every so many rows of a chunk of a result.

layout(local_size_x = 64) in;
layout(std430) restrict readonly buffer Rows { uint words[]; };

uniform uint starts[6]; // of the columns
uniform uint first, count, every;

void visit(uint row);

// The position in three columns, from that one on.
vec3 position(int column, uint row) {
    return uintBitsToFloat(uvec3(words[starts[column] + row], words[starts[column + 1] + row], words[starts[column + 2] + row]));
}

bool finite(vec3 p) { return all(lessThan(floatBitsToUint(p) & 0x7fffffffu, uvec3(0x7f800000u))); }

void main() {
    if (gl_GlobalInvocationID.x < count) visit((first + gl_GlobalInvocationID.x) * every);
}
