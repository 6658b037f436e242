// Lists the crossed cells of each word.
layout(local_size_x = GROUP_SIZE) in;

uniform usamplerBuffer insideWords, cases;
#include "volume/crossings.glsl"
#include "volume/cell.glsl"
#define READS_TALLIES
#include "volume/tally.glsl"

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
    if (tallies[word >> 2][word & 3] == 0u) return;
    Crossings c = crossingsOf(word);

    uvec3 next = sumOfFirst(word & 7, word >> 3); // cell, vertex and triangle
    uint group = uint(word) >> 3;
    for (int level = 0; level < levels - 1; level++, group /= RADIX) {
        next += sums[uint(levelStarts[level]) + group].xyz;
    }
    directory[word] = uvec2(c.edges[0], next.x);

    // The directions that stay in the lattice.
    uint directions = (c.start.y < latticeHi.y ? 0xffu : 0x33u) & (c.start.z < latticeHi.z ? 0xffu : 0x0fu);
    for (uint left = c.edges[0]; left != 0u; left &= left - 1u) {
        int bit = findLSB(left);
        uint corners = 0u;
        for (int corner = 0; corner < 8; corner++) {
            corners |= (c.corners[corner] >> bit & 1u) << corner;
        }
        uint edges = (corners ^ (corners & 1u) * 0xffu) & directions & (c.start.x + bit < latticeHi.x ? 0xffu : 0x55u);
        uint triangles = texelFetch(cases, int(corners + 1u) * CASE_SIZE - 1).x * (c.whole >> bit & 1u);
        cells[next.x] = packCell(c.start + ivec3(bit, 0, 0), corners, edges, triangles, next.yz);

        uvec3 after = next + uvec3(1, bitCount(edges), triangles);
        uvec2 hint = (next.yz + HINT_STEP - 1) / HINT_STEP, end = (after.yz + HINT_STEP - 1) / HINT_STEP;
        // A cell has at most 7 vertices and 12 triangles.
        for (uint i = 0u; i * HINT_STEP < 7u; i++) {
            if (hint.x + i < end.x) vertexHints[hint.x + i] = next.x;
        }
        for (uint i = 0u; i * HINT_STEP < 12u; i++) {
            if (hint.y + i < end.y) triangleHints[hint.y + i] = next.x;
        }
        next = after;
    }
}
