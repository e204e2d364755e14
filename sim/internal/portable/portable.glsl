// The same bits as portable.go: a driver's own inversesqrt may be off by two places.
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
