#include "volume/cell.glsl"

uniform bool mirrored; // the affine is left-handed, which would turn the winding over

// cellAt finds the cell of a voxel that owns a crossed edge.
uvec4 cellAt(ivec3 voxel) {
    uvec2 entry = texelFetch(directory, wordOf(voxel)).xy;
    return texelFetch(cells, int(entry.y) + bitCount(entry.x & ((1u << (voxel.x & 31)) - 1u)));
}

// vertexOn returns the vertex on an edge of the case table, given the cells of the three voxels that may own it.
uint vertexOn(uint edge, uvec4 first, uvec4 second, uvec4 third) {
    uvec4 cell = (edge & 8u) != 0u ? second : (edge & 16u) != 0u ? third : first;
    return cell.z + uint(bitCount(cellEdges(cell) & ((1u << (edge & 7u)) - 1u)));
}

uvec3 triangle(int index) {
    int at = int(texelFetch(hints, int(uint(index) / HINT_STEP)).x);
    uvec4 cell;
    do {
        cell = texelFetch(cells, at++);
    } while (uint(index) - cell.w >= cellTriangles(cell));

    uint edges = texelFetch(cases, int(cellCorners(cell)) * CASE_SIZE + index - int(cell.w)).x;
    ivec3 voxel = cellVoxel(cell);
    uvec4 second = cellAt(voxel + cornerOffset(edges >> 24 & 7u)), third = cellAt(voxel + cornerOffset(edges >> 27));
    uvec3 vertices = uvec3(vertexOn(edges, cell, second, third), vertexOn(edges >> 8, cell, second, third),
                           vertexOn(edges >> 16, cell, second, third));
    return mirrored ? vertices.xzy : vertices;
}
