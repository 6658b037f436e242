// Values and their forms. Integers of 64 and 128 bits are uvec2 and uvec4, low word first, in two's complement,
// as core OpenGL has nothing wider than 32.

const uint OVERFLOW = 1u, ZERO_DIVISOR = 2u;

// Why the last operation failed, if it did.
uint fault = 0u;

uvec2 toLong(int a) { return uvec2(a, a >> 31); }
uvec4 toHuge(uvec2 a) { return uvec4(a, uvec2(int(a.y) >> 31)); }
uvec4 toHuge(int a) { return toHuge(toLong(a)); }

bool isNegative(uvec2 a) { return int(a.y) < 0; }
bool isNegative(uvec4 a) { return int(a.w) < 0; }

// below compares without signs, and less with them.
bool below(uvec2 a, uvec2 b) { return a.y == b.y ? a.x < b.x : a.y < b.y; }
bool below(uvec4 a, uvec4 b) { return a.zw == b.zw ? below(a.xy, b.xy) : below(a.zw, b.zw); }
bool less(int a, int b) { return a < b; }
bool less(uvec2 a, uvec2 b) { return a.y == b.y ? a.x < b.x : int(a.y) < int(b.y); }
bool less(uvec4 a, uvec4 b) { return a.zw == b.zw ? below(a.xy, b.xy) : less(a.zw, b.zw); }

// add, negate and multiply wrap around.
uvec2 add(uvec2 a, uvec2 b) {
    uint low = a.x + b.x;
    return uvec2(low, a.y + b.y + uint(low < a.x));
}

uvec4 add(uvec4 a, uvec4 b) {
    uvec2 low = add(a.xy, b.xy);
    return uvec4(low, add(add(a.zw, b.zw), uvec2(below(low, a.xy), 0u)));
}

uvec2 negate(uvec2 a) { return add(~a, uvec2(1u, 0u)); }
uvec4 negate(uvec4 a) { return add(~a, uvec4(1u, 0u, 0u, 0u)); }

// Keys are signed integers in the order of SQL's floats: the zeros are equal, and NaN is one value above infinity.
int keyOf(float a) {
    int bits = floatBitsToInt(a), size = bits & 0x7fffffff;
    return size > 0x7f800000 ? 0x7f800001 : bits < 0 ? -size : size;
}

uvec2 keyOf(double a) {
    uvec2 bits = unpackDouble2x32(a), size = uvec2(bits.x, bits.y & 0x7fffffffu);
    return below(uvec2(0u, 0x7ff00000u), size) ? uvec2(1u, 0x7ff00000u) : isNegative(bits) ? negate(size) : size;
}

float fromKey(int key) {
    return uintBitsToFloat(key == 0x7f800001 ? 0x7fc00000u : key < 0 ? uint(-key) | 0x80000000u : uint(key));
}

double fromKey(uvec2 key) {
    if (key == uvec2(1u, 0x7ff00000u)) key = uvec2(0u, 0x7ff80000u);
    return packDouble2x32(isNegative(key) ? negate(key) | uvec2(0u, 0x80000000u) : key);
}

// A float taken apart: its size is mantissa * 2^exponent.
struct Parts {
    bool negative;
    uvec2 mantissa;
    int exponent;
    uint special; // 1 for infinity, 2 for minus infinity, 3 for NaN; the mantissa is then zero
};

Parts partsOf(float a) {
    uint bits = floatBitsToUint(a), biased = bits >> 23 & 0xffu, fraction = bits & 0x7fffffu;
    uint special = biased != 0xffu ? 0u : fraction != 0u ? 3u : 1u + (bits >> 31);
    uint mantissa = special != 0u ? 0u : biased == 0u ? fraction : fraction | 0x800000u;
    return Parts(int(bits) < 0, uvec2(mantissa, 0u), int(max(biased, 1u)) - 150, special);
}

Parts partsOf(double a) {
    uvec2 bits = unpackDouble2x32(a), fraction = uvec2(bits.x, bits.y & 0xfffffu);
    uint biased = bits.y >> 20 & 0x7ffu;
    uint special = biased != 0x7ffu ? 0u : fraction != uvec2(0u) ? 3u : 1u + (bits.y >> 31);
    uvec2 mantissa = special != 0u ? uvec2(0u) : biased == 0u ? fraction : fraction | uvec2(0u, 0x100000u);
    return Parts(isNegative(bits), mantissa, int(max(biased, 1u)) - 1075, special);
}

uint slide(uint word, int right) { return abs(right) >= 32 ? 0u : right >= 0 ? word >> right : word << -right; }

uint bitsFrom(uvec2 a, int lowest) { return slide(a.x, lowest) | slide(a.y, lowest - 32); }

// fixedPoint counts the whole multiples of 2^unit in a float.
uvec4 fixedPoint(Parts a, int unit) {
    int lowest = unit - a.exponent;
    uvec4 size = uvec4(bitsFrom(a.mantissa, lowest), bitsFrom(a.mantissa, lowest + 32),
                       bitsFrom(a.mantissa, lowest + 64), bitsFrom(a.mantissa, lowest + 96));
    return a.negative ? negate(size) : size;
}

double specialValue(uint special) {
    return packDouble2x32(uvec2(0u, special == 1u ? 0x7ff00000u : special == 2u ? 0xfff00000u : 0x7ff80000u));
}

// scaled is a * 2^exponent, for exponents within twice the range of a double.
double scaled(double a, int exponent) {
    int first = exponent >> 1;
    precise double result = a * packDouble2x32(uvec2(0u, uint(first + 1023) << 20));
    result = result * packDouble2x32(uvec2(0u, uint(exponent - first + 1023) << 20));
    return result;
}

double sizeToDouble(uvec2 a) {
    precise double result = double(a.y) * 4294967296.0lf + double(a.x);
    return result;
}

double sizeToDouble(uvec4 a) {
    precise double result = sizeToDouble(a.zw) * 18446744073709551616.0lf + sizeToDouble(a.xy);
    return result;
}

double toDouble(int a) { return double(a); }
double toDouble(uvec2 a) { return isNegative(a) ? -sizeToDouble(negate(a)) : sizeToDouble(a); }
double toDouble(uvec4 a) { return isNegative(a) ? -sizeToDouble(negate(a)) : sizeToDouble(a); }
