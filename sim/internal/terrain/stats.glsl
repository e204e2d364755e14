layout(std430, binding = 2) readonly buffer Bedrock { int bedrock[]; };
layout(std430, binding = 3) readonly buffer Accounted { int accounted[]; };

// The counters are in the order of the fields of mapStats.
void invocation(int column, int piece) {
    int first = min(inset, 0), x = first + column, land = 0, marginLand = 0;
    int low = 0x7fffffff, high = ~low, highest = high;
    uvec2 volume = uvec2(0), fall = uvec2(0), rise = uvec2(0), marginVolume = uvec2(0);
    for (int y = first + piece * PIECE_ROWS; y < min(first + (piece + 1) * PIECE_ROWS, rows - first); y++) {
        int cell = index(x, y), height = heights[cell];
        bool held = bedrock[cell] == HELD;
        highest = max(highest, height);
        if (!inMap(x, y)) {
            marginVolume = add64(marginVolume, height);
            marginLand += int(!held);
            continue;
        }
        low = min(low, height);
        high = max(high, height);
        if (held) continue;
        int fallen = accounted[cell] + risen - height;
        volume = add64(volume, height);
        land++;
        fall = add64(fall, max(fallen, 0));
        rise = add64(rise, max(-fallen, 0));
    }
    count64(0, volume);
    count(1, land);
    count64(2, fall);
    count64(3, rise);
    keepIntMax(4, ~low);
    keepIntMax(5, high);
    count64(6, marginVolume);
    count(7, marginLand);
    keepIntMax(8, highest);
}
