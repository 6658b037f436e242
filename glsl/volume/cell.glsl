// A crossed cell: its voxel and crossings in x and y, its first vertex in z, and its first triangle in w.
#include "volume/slab.glsl"

uvec4 packCell(ivec3 voxel, uint corners, uint edges, uint triangles, uvec2 firsts) {
    uvec3 at = uvec3(voxel - ivec3(latticeLo.xy, slabZ.x));
    return uvec4(at.x | at.y << 16, corners | edges << 8 | triangles << 16 | at.z << 20, firsts);
}

ivec3 cellVoxel(uvec4 cell) { return ivec3(cell.x & 0xffffu, cell.x >> 16, cell.y >> 20) + ivec3(latticeLo.xy, slabZ.x); }
uint cellCorners(uvec4 cell) { return cell.y & 0xffu; }
uint cellEdges(uvec4 cell) { return cell.y >> 8 & 0xffu; } // a bit for each direction from 1 to 7
uint cellTriangles(uvec4 cell) { return cell.y >> 16 & 0xfu; }
