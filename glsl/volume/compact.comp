// Lists the crossed cells of each word.
layout(local_size_x = GROUP_SIZE) in;

uniform usamplerBuffer insideWords, cases;
#include "volume/crossings.glsl"
#include "volume/cell.glsl"

layout(std430) restrict readonly buffer Tallies { uvec4 tallies[]; };
layout(std430) restrict readonly buffer Sums { uvec4 sums[]; };
layout(std430) restrict writeonly buffer Directory { uvec2 directory[]; }; // a word's crossed cells, and the index of the first
layout(std430) restrict writeonly buffer Cells { uvec4 cells[]; };
layout(std430) restrict writeonly buffer VertexHints { uint vertexHints[]; }; // the cell of every HINT_STEP-th
layout(std430) restrict writeonly buffer TriangleHints { uint triangleHints[]; };
uniform int levelStarts[16];
uniform int levels;
uniform ivec2 piece;

void main() {
    int word = piece.x + int(gl_GlobalInvocationID.x);
    if (word >= piece.y) return;
    Crossings c = crossingsOf(word);
    if (c.edges[0] == 0u) return;

    uvec3 next = tallies[word].xyz; // cell, vertex and triangle
    for (int level = 0, group = word / RADIX; level < levels - 1; level++, group /= RADIX) {
        next += sums[levelStarts[level] + group].xyz;
    }
    directory[word] = uvec2(c.edges[0], next.x);

    for (uint left = c.edges[0]; left != 0u; left &= left - 1u) {
        int bit = findLSB(left);
        uint corners = c.corners[0] >> bit & 1u, edges = 0u;
        for (int d = 1; d < 8; d++) {
            corners |= (c.corners[d] >> bit & 1u) << d;
            edges |= (c.edges[d] >> bit & 1u) << d;
        }
        uint triangles = texelFetch(cases, int(corners + 1u) * CASE_SIZE - 1).x * (c.whole >> bit & 1u);
        cells[next.x] = packCell(c.start + ivec3(bit, 0, 0), corners, edges, triangles, next.yz);

        uvec3 after = next + uvec3(1, bitCount(edges), triangles);
        uvec2 hint = (next.yz + HINT_STEP - 1) / HINT_STEP, end = (after.yz + HINT_STEP - 1) / HINT_STEP;
        // A cell has at most 7 vertices and 12 triangles.
        if (hint.x < end.x) vertexHints[hint.x] = next.x;
        if (hint.y < end.y) triangleHints[hint.y] = next.x;
        if (hint.y + 1u < end.y) triangleHints[hint.y + 1u] = next.x;
        next = after;
    }
}
