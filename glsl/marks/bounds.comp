// Finds the least and greatest coordinates, as integers that are ordered as the floats are.
#include "marks/rows.glsl"

layout(std430) restrict buffer Ends { int least[3], greatest[3]; };

uniform int corners; // of a row

void visit(uint row) {
    for (int corner = 0; corner < corners; corner++) {
        vec3 p = position(3 * corner, row);
        for (int axis = 0; axis < 3 && finite(p); axis++) {
            int bits = floatBitsToInt(p[axis]), key = bits < 0 ? -(bits & 0x7fffffff) : bits;
            if (key < least[axis]) atomicMin(least[axis], key);
            if (key > greatest[axis]) atomicMax(greatest[axis], key);
        }
    }
}
