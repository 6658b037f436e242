// Paints the pixels whose last stroke is in one chunk. The first chunk also paints those that have none.
#include "replay/pixels.glsl"
#include "replay/color.glsl"

uniform uint chunkStart;
uniform uint chunkSize;
uniform uint blank;

void paint(uint pixel, uint writer) {
    uint stroke = writer - 1u - chunkStart;
    if (stroke < chunkSize) {
        picture[pixel] = colorOf(stroke);
    } else if (writer == 0u && chunkStart == 0u) {
        picture[pixel] = blank;
    }
}
