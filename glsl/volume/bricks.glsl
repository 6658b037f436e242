// A volume's texels, in BRICKS textures. Neighbours share a layer of voxels, so each filters alone.

#ifdef WIDE_INTEGERS
#define Brick usampler3D
#define Texel uint
#else
#define Brick sampler3D
#define Texel float
#endif
uniform Brick brick0, brick1, brick2, brick3, brick4, brick5, brick6, brick7;
uniform ivec3 brickCounts, brickStep;

// An array of samplers may not be indexed by what differs between invocations.
#define TRY(READ, number, brick) number < BRICKS && index == number ? READ(brick) :
#define FROM_BRICK(READ) return TRY(READ, 7, brick7) TRY(READ, 6, brick6) TRY(READ, 5, brick5) TRY(READ, 4, brick4) TRY(READ, 3, brick3) TRY(READ, 2, brick2) TRY(READ, 1, brick1) READ(brick0)

// brickOf returns the number of the brick that holds a voxel's cell, and its first voxel.
int brickOf(ivec3 voxel, out ivec3 first) {
    ivec3 place = BRICKS == 1 ? ivec3(0) : min(ivec3((vec3(max(voxel, 0)) + 0.5) / vec3(brickStep)), brickCounts - 1);
    first = place * brickStep;
    return place.x + brickCounts.x * (place.y + brickCounts.y * place.z);
}

Texel texelAt(ivec3 voxel) {
    ivec3 first;
    int index = brickOf(voxel, first);
#define FETCH(brick) texelFetch(brick, voxel - first, 0).x
    FROM_BRICK(FETCH);
}

Texel texelAround(vec3 position) {
    ivec3 first;
    int index = brickOf(ivec3(position), first);
    vec3 at = (position - vec3(first) + 0.5) / vec3(brickStep + 1);
#define FILTER(brick) textureLod(brick, at, 0.0).x
    FROM_BRICK(FILTER);
}
