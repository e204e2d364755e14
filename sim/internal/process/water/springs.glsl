layout(std430, binding = 6) readonly buffer Springs { int springs[]; };

// The first of the springs on a cell adds for them all.
void invocation(int i, int unused) {
    int cell = springs[i];
    if (heights[cell] <= sea || i > 0 && springs[i - 1] == cell) return;
    precise float depth = depths[cell];
    for (; i < dispatchColumns && springs[i] == cell; i++) depth += spring;
    depths[cell] = depth;
}
