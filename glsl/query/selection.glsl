// A selection marks some of a span of rows. It holds, one after another: a bit for each row; for each word of bits,
// how many are set before it in its tile; and for each tile, how many are set before it in the span.

const uint TILE_WORDS = 256u, TILE_ROWS = 32u * TILE_WORDS;

uniform uint spanFirst, spanTiles;

uint ranksAt() { return spanTiles * TILE_WORDS; }
uint tilesAt() { return 2u * spanTiles * TILE_WORDS; }
