layout(std430, binding = 2) readonly buffer InitialRim { int initialRim[]; };

ivec2 rimCell(int i) {
    int row = columns + 2;
    if (i < row) return ivec2(i - 1, -1);
    if (i < 2 * row) return ivec2(i - row - 1, rows);
    i -= 2 * row;
    return ivec2((i & 1) * (columns + 1) - 1, i >> 1);
}

void invocation(int i, int unused) {
    ivec2 at = rimCell(i), size = ivec2(columns, rows);
    ivec2 from = clamp(at, ivec2(0), size - 1);
    if (edges == WRAP) from = at + (from - at) * size;
    int height = heights[offset + index(from.x, from.y)];
    if (edges == OPEN) height = min(height + max(tiltX * (at.x - from.x) + tiltY * (at.y - from.y), 0), initialRim[i]);
    heights[offset + index(at.x, at.y)] = height;
}
