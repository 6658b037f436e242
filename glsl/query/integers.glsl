// Exact arithmetic on integers of 64 and 128 bits.
#include "query/values.glsl"

uvec2 wideProduct(uint a, uint b) {
    uvec2 product;
    umulExtended(a, b, product.y, product.x);
    return product;
}

uvec2 multiply(uvec2 a, uvec2 b) { return wideProduct(a.x, b.x) + uvec2(0u, a.x * b.y + a.y * b.x); }

uvec4 multiply(uvec4 a, uvec4 b) {
    uvec4 product = uvec4(wideProduct(a.x, b.x), wideProduct(a.y, b.y));
    product = add(add(product, uvec4(0u, wideProduct(a.x, b.y), 0u)), uvec4(0u, wideProduct(a.y, b.x), 0u));
    return uvec4(product.xy, add(product.zw, add(multiply(a.xy, b.zw), multiply(a.zw, b.xy))));
}

// shortQuotient rounds down, and takes a positive divisor and its inverse. The quotient must lie within 30 bits, so its estimate is off by one at most.
int shortQuotient(uvec2 a, uvec2 b, double inverse) {
    int estimate = int(floor((double(int(a.y)) * 4294967296.0lf + double(a.x)) * inverse));
    uvec2 rest = add(a, multiply(toLong(-estimate), b));
    return isNegative(rest) ? estimate - 1 : below(rest, b) ? estimate : estimate + 1;
}

// wholePart converts a float that must lie within 128 bits.
uvec4 wholePart(double a) {
    Parts parts = partsOf(a);
    if (parts.special != 0u || parts.exponent > 74) fault = OVERFLOW;
    return fixedPoint(parts, 0);
}

#define WIDE uvec2
#define BITS 64
#include "query/wide.glsl#0"
#define WIDE uvec4
#define BITS 128
#include "query/wide.glsl#1"
