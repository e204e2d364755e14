// a/b rounded correctly, which a driver's own division is not. Its answer is a few places off, so the remainder is small,
// and exact in 32 bits. What is too small for a normal float gives 0.
float quotient(float a, float b) {
    int bitsA = floatBitsToInt(a) & 0x7fffffff, bitsB = floatBitsToInt(b) & 0x7fffffff;
    int top = bitsA & 0x7fffff | 0x800000, bottom = bitsB & 0x7fffff | 0x800000, less = int(top < bottom);
    int exponent = (bitsA >> 23) - (bitsB >> 23) + 126 - less;
    top <<= less;
    float inverse = 1.0 / float(bottom);
    int digits = int(float(top) * inverse * 8388608.0);
    digits += int(floor(float((top << 23) - digits * bottom) * inverse));
    digits += int(2 * ((top << 23) - digits * bottom) > bottom);
    int signBit = (floatBitsToInt(a) ^ floatBitsToInt(b)) & ~0x7fffffff;
    return intBitsToFloat(signBit | (bitsA < 0x800000 || exponent < 0 ? 0 : (exponent << 23) + digits));
}

// The square root, rounded correctly in the same way.
float squareRoot(float x) {
    int bits = floatBitsToInt(x), exponent = (bits >> 23) + 125;
    int square = (bits & 0x7fffff | 0x800000) << (exponent & 1);
    float scaled = float(square) * 8388608.0, inverse = inversesqrt(scaled);
    int digits = int(scaled * inverse);
    digits += int(floor(float((square << 23) - digits * digits) * 0.5 * inverse));
    digits += int((square << 23) - digits * digits > digits);
    return intBitsToFloat(bits << 1 == 0 ? bits : (exponent >> 1 << 23) + digits);
}

// Adds to a sum of 64 bits.
uvec2 addWide(uvec2 sum, int amount) {
    uint carry, low = uaddCarry(sum.x, uint(amount), carry);
    return uvec2(low, sum.y + uint(amount >> 31) + carry);
}

// A constant that the driver cannot see. Mesa takes x * 0 for 0 and x + 0 for x, even if they are precise, which can give
// the wrong sign of zero.
float hidden(uint bits) { return uintBitsToFloat(bits | uint(dispatchColumns >> 31)); }
