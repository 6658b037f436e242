// Calls visit on each number of a piece, ITEMS_EACH in a row in each thread.

layout(local_size_x = 256) in;

uniform uint first, count;

void visit(uint item);

void main() {
    uint start = gl_GlobalInvocationID.x * ITEMS_EACH;
    for (uint i = start; i < min(start + ITEMS_EACH, count); i++) visit(first + i);
}
