#include "volume/cell.glsl"

uniform bool mirrored; // the affine is left-handed, which would turn the winding over

// vertexOn finds the vertex on an edge of the case table, through the cell of the voxel that owns the edge.
uint vertexOn(ivec3 voxel, uint edge) {
    ivec3 owner = voxel + cornerOffset(edge & 7u);
    uvec2 entry = texelFetch(directory, wordOf(owner)).xy;
    uvec4 cell = texelFetch(cells, int(entry.y) + bitCount(entry.x & ((1u << (owner.x & 31)) - 1u)));
    return cell.z + uint(bitCount(cellEdges(cell) & ((1u << (edge >> 3 & 7u)) - 1u)));
}

uvec3 triangle(int index) {
    int at = int(texelFetch(hints, int(uint(index) / HINT_STEP)).x);
    uvec4 cell;
    do {
        cell = texelFetch(cells, at++);
    } while (uint(index) - cell.w >= cellTriangles(cell));

    uint edges = texelFetch(cases, int(cellCorners(cell)) * CASE_SIZE + index - int(cell.w)).x;
    ivec3 voxel = cellVoxel(cell);
    uvec3 vertices = uvec3(vertexOn(voxel, edges), vertexOn(voxel, edges >> 8), vertexOn(voxel, edges >> 16));
    return mirrored ? vertices.xzy : vertices;
}
