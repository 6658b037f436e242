// Calls visit on each number of a piece.

layout(local_size_x = 256) in;

uniform uint first, count;

void visit(uint item);

void main() {
    if (gl_GlobalInvocationID.x < count) visit(first + gl_GlobalInvocationID.x);
}
