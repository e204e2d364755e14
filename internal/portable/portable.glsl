// The same bits as portable.go. A driver's inversesqrt may be off in the last two bits.
float rsqrt(float x) {
    precise float halved = 0.5 * x;
    precise float y = uintBitsToFloat(0x5f375a86u - (floatBitsToUint(x) >> 1));
    y = y * (1.5 - halved * y * y);
    y = y * (1.5 - halved * y * y);
    return y;
}

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

float recip(float x) {
    precise float y = uintBitsToFloat(0x7ef311c7u - floatBitsToUint(x));
    y = y * (2.0 - x * y);
    y = y * (2.0 - x * y);
    y = y * (2.0 - x * y);
    return y;
}

float rcbrt(float x) {
    const float THIRD = 0.33333334;
    precise float exponent = float(floatBitsToInt(x)) * THIRD;
    precise float third = x * THIRD;
    precise float y = intBitsToFloat(0x54a21d2a - int(exponent));
    y = y * (1.3333334 - third * y * y * y);
    y = y * (1.3333334 - third * y * y * y);
    return y;
}

float logTwo(float x) {
    int bits = floatBitsToInt(x);
    precise float t = intBitsToFloat(bits & 0x7fffff | 0x3f800000) - 1.0;
    precise float correction = 0.43807325 + t * (-0.23669342 + t * 0.0803073);
    precise float y = float((bits >> 23) - 127) + t + t * (1.0 - t) * correction;
    return y;
}

float expTwo(float x) {
    precise float whole = floor(x), t = x - whole;
    precise float correction = 0.3069967 + t * (0.0654446 + t * 0.0136862);
    precise float y = 1.0 + t - t * (1.0 - t) * correction;
    return intBitsToFloat(floatBitsToInt(y) + (int(whole) << 23));
}

// a/b rounded correctly, for b above 0. The driver's answer is a few places off, so its remainder is small, and exact
// in 32 bits. What is too small for a normal float gives 0.
float quotient(float a, float b) {
    int bitsA = floatBitsToInt(a) & 0x7fffffff, bitsB = floatBitsToInt(b);
    int top = bitsA & 0x7fffff | 0x800000, bottom = bitsB & 0x7fffff | 0x800000, less = int(top < bottom);
    int exponent = (bitsA >> 23) - (bitsB >> 23) + 126 - less;
    top <<= less;
    float inverse = 1.0 / float(bottom);
    int digits = int(float(top) * inverse * 8388608.0);
    digits += int(floor(float((top << 23) - digits * bottom) * inverse));
    digits += int(2 * ((top << 23) - digits * bottom) > bottom);
    return bitsA < 0x800000 || exponent < 0 ? 0.0 :
        intBitsToFloat((exponent << 23) + digits | floatBitsToInt(a) - bitsA);
}

// The square root of a normal float, rounded correctly in the same way.
float squareRoot(float x) {
    int bits = floatBitsToInt(x), exponent = (bits >> 23) + 125;
    int square = (bits & 0x7fffff | 0x800000) << (exponent & 1);
    float scaled = float(square) * 8388608.0, inverse = inversesqrt(scaled);
    int digits = int(scaled * inverse);
    digits += int(floor(float((square << 23) - digits * digits) * 0.5 * inverse));
    digits += int((square << 23) - digits * digits > digits);
    return intBitsToFloat((exponent >> 1 << 23) + digits);
}
