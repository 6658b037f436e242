// The arithmetic that is the same for each width. Included once for each WIDE, of BITS bits.

#define ONE WIDE(uvec4(1u, 0u, 0u, 0u))

WIDE sizeOf(WIDE a) { return isNegative(a) ? negate(a) : a; }

WIDE checkedAdd(WIDE a, WIDE b) {
    WIDE sum = add(a, b);
    if (isNegative(~(a ^ b) & (a ^ sum))) fault = OVERFLOW;
    return sum;
}

WIDE checkedSubtract(WIDE a, WIDE b) {
    WIDE difference = add(a, negate(b));
    if (isNegative((a ^ b) & (a ^ difference))) fault = OVERFLOW;
    return difference;
}

// A product that wrapped around is far from its estimate.
WIDE checkedMultiply(WIDE a, WIDE b) {
    WIDE product = multiply(a, b);
    if (abs(toDouble(a) * toDouble(b) - toDouble(product)) > scaled(1.0lf, BITS - 2)) fault = OVERFLOW;
    return product;
}

// Each round takes away an estimate that is a little short and good to 47 bits, so at most one divisor is left.
WIDE divideSizes(WIDE a, WIDE b, out WIDE rest) {
    if (b == WIDE(0u)) {
        fault = ZERO_DIVISOR;
        b = ONE;
    }
    WIDE quotient = WIDE(0u);
    double inverse = (1.0lf - 1.0lf / 281474976710656.0lf) / sizeToDouble(b);
    for (int bits = 0; bits < BITS; bits += 47) {
        WIDE estimate = WIDE(fixedPoint(partsOf(sizeToDouble(a) * inverse), 0));
        quotient = add(quotient, estimate);
        a = add(a, negate(multiply(estimate, b)));
    }
    bool exact = below(a, b);
    rest = exact ? a : add(a, negate(b));
    return exact ? quotient : add(quotient, ONE);
}

WIDE truncatedQuotient(WIDE a, WIDE b) {
    WIDE rest, size = divideSizes(sizeOf(a), sizeOf(b), rest);
    if (isNegative(~(a ^ b) & size)) fault = OVERFLOW;
    return isNegative(a ^ b) ? negate(size) : size;
}

WIDE remainder(WIDE a, WIDE b) {
    WIDE rest;
    divideSizes(sizeOf(a), sizeOf(b), rest);
    return isNegative(a) ? negate(rest) : rest;
}

// The other quotients take a positive divisor.
WIDE flooredQuotient(WIDE a, WIDE b) {
    WIDE rest, size = divideSizes(isNegative(a) ? ~a : a, b, rest);
    return isNegative(a) ? ~size : size;
}

WIDE ceiledQuotient(WIDE a, WIDE b) { return negate(flooredQuotient(negate(a), b)); }

// Halves go away from zero.
WIDE roundedQuotient(WIDE a, WIDE b) {
    WIDE rest, size = divideSizes(sizeOf(a), b, rest);
    if (!below(add(rest, rest), b)) size = add(size, ONE);
    return isNegative(a) ? negate(size) : size;
}

WIDE flooredMultiple(WIDE a, WIDE b) { return multiply(flooredQuotient(a, b), b); }

WIDE flooredRemainder(WIDE a, WIDE b) { return add(a, negate(flooredMultiple(a, b))); }

#undef ONE
#undef WIDE
#undef BITS
