layout(std430, binding = 2) buffer Bedrock { int bedrock[]; };
layout(std430, binding = 3) buffer Accounted { int accounted[]; };

void invocation(int x, int piece) {
    uvec2 gain = uvec2(0), marginGain = uvec2(0);
    int highest = 0;
    for (int y = piece * PIECE_ROWS; y < min((piece + 1) * PIECE_ROWS, rows); y++) {
        int cell = index(x, y), height = heights[cell], rise = 0;
        if (bedrock[cell] != HELD) {
            precise float units = riseAt(x, y) * perQuantum;
            rise = min(max(height + int(units), max(sea + 1, -MAX_HEIGHT)), MAX_HEIGHT) - height;
            heights[cell] = height + rise;
            bedrock[cell] += rise;
            accounted[cell] += rise;
        }
        if (inMap(x, y)) gain = add64(gain, rise);
        else marginGain = add64(marginGain, rise);
        highest = max(highest, height + rise);
    }
    count64(0, gain);
    count64(1, marginGain);
    keepIntMax(2, highest);
}
