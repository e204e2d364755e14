layout(std430, binding = 2) writeonly buffer Bedrock { int bedrock[]; };
layout(std430, binding = 3) writeonly buffer Wear { float wear[]; };

void invocation(int column, int row) {
    int x = column - 1, y = row - 1, cell = index(x, y);
    bedrock[cell] = HELD;
    if (!inMap(x, y)) return;
    precise vec3 laid = refined(x - inset, y - inset);
    precise float units = clamp((laid.x - datum) * perQuantum, -0.5 * MAX_HEIGHT, 0.5 * MAX_HEIGHT);
    precise float cover = min(laid.y * perQuantum, MAX_HEIGHT);
    int height = laid.x >= shore ? max(int(units), sea + 1) : sea;
    heights[cell] = height;
    if (height == sea || min(x, y) < 0 || x == columns || y == rows) return;
    bedrock[cell] = height - int(cover);
    wear[cell] = laid.z;
}
