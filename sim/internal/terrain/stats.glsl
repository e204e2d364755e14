layout(std430, binding = 2) readonly buffer Bedrock { int bedrock[]; };
layout(std430, binding = 3) readonly buffer Before { int before[]; };

// The counters are in the order of the fields of survey.
void invocation(int column, int piece) {
    int first = min(inset, 0), x = first + column, land = 0, marginLand = 0;
    int low = 0x7fffffff, high = ~low, highest = high;
    uvec2 volume = uvec2(0), fall = uvec2(0), rise = uvec2(0), marginVolume = uvec2(0);
    for (int y = first + piece * PIECE_ROWS; y < min(first + (piece + 1) * PIECE_ROWS, rows - first); y++) {
        int cell = index(x, y), height = heights[cell];
        bool held = bedrock[cell] == HELD;
        highest = max(highest, height);
        if (!inMap(x, y)) {
            marginVolume = plus(marginVolume, height);
            marginLand += int(!held);
            continue;
        }
        low = min(low, height);
        high = max(high, height);
        if (held) continue;
        int fallen = before[cell] + risen - height;
        volume = plus(volume, height);
        land++;
        fall = plus(fall, max(fallen, 0));
        rise = plus(rise, max(-fallen, 0));
    }
    count64(0, volume);
    count(1, land);
    count64(2, fall);
    count64(3, rise);
    peak(4, ~low);
    peak(5, high);
    count64(6, marginVolume);
    count(7, marginLand);
    peak(8, highest);
}
