// Sets the bit that each row numbers.
#include "marks/rows.glsl"

layout(std430) restrict buffer Bits { uint bits[]; };

uniform uint cells;

void visit(uint row) {
    uint cell = words[starts[0] + row];
    if (cell < cells) atomicOr(bits[cell / 32u], 1u << cell % 32u);
}
