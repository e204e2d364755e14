struct Inflow {
    int cell;
    float depth;
};

layout(std430, binding = 6) readonly buffer Springs { Inflow springs[]; };

// The first of the springs on a cell adds for them all.
void invocation(int i, int unused) {
    int cell = springs[i].cell;
    if (heights[cell] <= sea || i > 0 && springs[i - 1].cell == cell) return;
    precise float depth = depths[cell];
    for (; i < dispatchColumns && springs[i].cell == cell; i++) depth += springs[i].depth;
    depths[cell] = depth;
}
