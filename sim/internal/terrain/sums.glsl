const int PIECE_ROWS = 32, MAX_HEIGHT = 1 << 28;

uvec2 add64(uvec2 sum, int amount) {
    uint carry, low = uaddCarry(sum.x, uint(amount), carry);
    return uvec2(low, sum.y + uint(amount >> 31) + carry);
}

// Keeps the greatest value in a counter. With the sign bit flipped, ints sort as uints do, and 0 is the least.
void keepIntMax(int counter, int value) {
    uint sorted = uint(value) ^ 0x80000000u;
    if (sorted > counters[2 * counter]) atomicMax(counters[2 * counter], sorted);
}

bool inMap(int x, int y) { return min(x, y) >= inset && x < inset + mapColumns && y < inset + mapRows; }

