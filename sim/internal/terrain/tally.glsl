layout(std430, binding = 2) buffer Before { int before[]; };

uvec2 plus(uvec2 sum, int amount) {
    uint carry, low = uaddCarry(sum.x, uint(amount), carry);
    return uvec2(low, sum.y + carry);
}

// Books one column of the map.
void invocation(int x, int unused) {
    uvec2 eroded = uvec2(0), deposited = uvec2(0);
    for (int y = 0; y < mapRows; y++) {
        int cell = index(x + inset, y + inset), height = heights[cell];
        eroded = plus(eroded, max(before[cell] - height, 0));
        deposited = plus(deposited, max(height - before[cell], 0));
        before[cell] = height;
    }
    count64(ERODED, eroded);
    count64(DEPOSITED, deposited);
}
