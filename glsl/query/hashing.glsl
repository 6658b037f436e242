// What all hash tables share.

const uint NO_SLOT = 0xffffffffu;

// A table too large for one buffer is built in parts: those keys whose hash, masked by x, is y.
uniform uvec2 part;

uint scramble(uint hash) {
    hash = (hash ^ hash >> 16) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca77u;
    return hash ^ hash >> 16;
}

bool inPart(uint hash) { return (scramble(hash + 1u) & part.x) == part.y; }
