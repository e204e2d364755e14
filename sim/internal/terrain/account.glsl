layout(std430, binding = 2) buffer Accounted { int accounted[]; };
layout(std430, binding = 3) buffer Wear { float wear[]; };
layout(std430, binding = 4) buffer Deposit { float deposit[]; };
layout(std430, binding = 5) buffer Water { float water[]; };

// Accounts for a piece of one column of the map.
void invocation(int x, int piece) {
    uvec2 eroded = uvec2(0), deposited = uvec2(0);
    for (int y = piece * PIECE_ROWS; y < min((piece + 1) * PIECE_ROWS, mapRows); y++) {
        int cell = index(x + inset, y + inset), height = heights[cell];
        int fall = max(accounted[cell] - height, 0), rise = max(height - accounted[cell], 0);
        eroded = add64(eroded, fall);
        deposited = add64(deposited, rise);
        wear[cell] += float(fall) * quantum;
        deposit[cell] += float(rise) * quantum;
        if (displace != 0) water[cell] = max(water[cell] - float(rise) * quantum, 0.0);
        accounted[cell] = height;
    }
    count64(ERODED, eroded);
    count64(DEPOSITED, deposited);
}
