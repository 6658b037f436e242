// Functions of doubles that GLSL has only for floats, or only roughly.
#include "query/integers.glsl"

bool isFinite(double a) { return partsOf(a).special == 0u; }

// Halves go away from zero.
double rounded(double a) {
    precise double whole = trunc(a), result = abs(a - whole) >= 0.5lf ? whole + sign(a) : whole;
    return result;
}

double roundedTo(double a, double power, bool afterPoint) {
    precise double result = afterPoint ? rounded(a * power) / power : rounded(a / power) * power;
    return isFinite(result) ? result : a;
}

double nonZero(double divisor) {
    if (divisor == 0.0lf) fault = ZERO_DIVISOR;
    return divisor;
}

// The exact remainder, from the mantissas, 64 bits of the exponents' difference at a time.
double remainder(double a, double b) {
    Parts top = partsOf(a), bottom = partsOf(b);
    if (top.special != 0u || bottom.special == 3u || b == 0.0lf) return specialValue(3u);
    if (bottom.special != 0u || top.exponent < bottom.exponent) return a;
    int gap = top.exponent - bottom.exponent;
    uvec4 rest = uvec4(top.mantissa, 0u, 0u);
    do {
        divideSizes(fixedPoint(Parts(false, rest.xy, min(gap, 64), 0u), 0), uvec4(bottom.mantissa, 0u, 0u), rest);
        gap -= 64;
    } while (gap > 0);
    double size = scaled(sizeToDouble(rest.xy), bottom.exponent);
    return top.negative ? -size : size;
}

double squareRoot(double a) { return a < 0.0lf ? specialValue(3u) : a == 0.0lf || !isFinite(a) ? a : sqrt(a); }

// ln 2 in two parts, the first short enough that its multiples are exact.
const double LN2_HIGH = 0.693145751953125lf, LN2_LOW = 1.4286068203094172321e-6lf;

// Splits off the power of two, and sums the series of 2 artanh for the rest.
double logarithm(double a) {
    if (a == 0.0lf) return specialValue(2u);
    if (a < 0.0lf) return specialValue(3u);
    if (!isFinite(a)) return a;
    int twos = partsOf(a * 0.7071067811865476lf).exponent + 53;
    precise double rest = scaled(a, -twos), s = (rest - 1.0lf) / (rest + 1.0lf), series = 0.0lf;
    for (int n = 23; n > 0; n -= 2) series = series * s * s + 1.0lf / double(n);
    precise double result = double(twos) * LN2_HIGH + (double(twos) * LN2_LOW + 2.0lf * s * series);
    return result;
}

double exponential(double a) {
    if (partsOf(a).special == 3u) return a;
    a = clamp(a, -800.0lf, 800.0lf);
    precise double twos = rounded(a * 1.4426950408889634lf), rest = (a - twos * LN2_HIGH) - twos * LN2_LOW, series = 1.0lf;
    for (int n = 14; n > 0; n--) series = 1.0lf + series * rest / double(n);
    return scaled(series, int(twos));
}

double wholePower(double a, int n) {
    precise double result = 1.0lf, square = a;
    for (int bits = abs(n); bits != 0; bits >>= 1) {
        if ((bits & 1) != 0) result *= square;
        square *= square;
    }
    return n < 0 ? 1.0lf / result : result;
}

double power(double a, double b) {
    bool whole = trunc(b) == b;
    if (whole && abs(b) <= 1024.0lf) return wholePower(a, int(b));
    if (a == 1.0lf || a == -1.0lf && isinf(b)) return 1.0lf;
    if (a < 0.0lf && !whole && isFinite(a)) return specialValue(3u);
    double size = b == 0.5lf ? squareRoot(abs(a)) : exponential(b * logarithm(abs(a)));
    return a < 0.0lf && whole && trunc(b * 0.5lf) != b * 0.5lf ? -size : size;
}

// Exact at the powers of the base, where bins on a logarithmic scale begin.
double logarithmTo(double base, double a) {
    precise double result = logarithm(a) / logarithm(base), nearest = rounded(result);
    return abs(nearest) <= 1024.0lf && wholePower(base, int(nearest)) == a ? nearest : result;
}
