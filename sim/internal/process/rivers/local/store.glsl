layout(std430, binding = 3) buffer Flow { float flow[]; };

const int STORE_ROWS = 32;

// Stores a piece of one column of the tile.
void invocation(int x, int piece) {
    uvec2 lost = uvec2(0);
    for (int y = piece * STORE_ROWS; y < min((piece + 1) * STORE_ROWS, down); y++) {
        int i = (y + margin) * pitch + x + margin;
        int cell = index(west + x, north + y), lowering = int(number(EXTRA + cutSide, i));
        heights[cell] -= lowering;
        uint carry;
        lost.x = uaddCarry(lost.x, uint(lowering), carry);
        lost.y += carry + uint(lowering >> 31);
        if (recording != 0) {
            precise float sum = flow[cell] + number(AREA, i) * cellSize;
            flow[cell] = sum;
        }
    }
    count64(LOST, lost);
}
