#include "volume/cell.glsl"

uniform bool mirrored; // the affine is left-handed, which would turn the winding over

// vertexOn finds the vertex on an edge of the case table, through the cell of the voxel that owns the edge.
uint vertexOn(uint voxel, uint edge) {
    uint owner = voxel + (edge & 1u) + (edge & 2u) * uint(16 * slabRow.x) + (edge & 4u) * uint(8 * slabRow.x * slabRow.y);
    uvec2 entry = texelFetch(directory, int(owner >> 5)).xy;
    uvec4 cell = texelFetch(cells, int(entry.y) + bitCount(entry.x & ((1u << (owner & 31u)) - 1u)));
    return cell.z + uint(bitCount(cellEdges(cell) & ((1u << (edge >> 3 & 7u)) - 1u)));
}

uvec3 triangle(int index) {
    int at = int(texelFetch(hints, int(uint(index) / HINT_STEP)).x);
    uvec4 cell;
    do {
        cell = texelFetch(cells, at++);
    } while (uint(index) - cell.w >= cellTriangles(cell));

    uint edges = texelFetch(cases, int(cellCorners(cell)) * CASE_SIZE + index - int(cell.w)).x;
    uint voxel = bitOf(cellVoxel(cell));
    uvec3 vertices = uvec3(vertexOn(voxel, edges), vertexOn(voxel, edges >> 8), vertexOn(voxel, edges >> 16));
    return mirrored ? vertices.xzy : vertices;
}
