layout(std430, binding = 2) readonly buffer Bedrock { int bedrock[]; };

void invocation(int x, int y) {
    int cell = index(x, y), height = heights[cell];
    int proper = bedrock[cell] == HELD ? sea : max(height, sea + 1);
    if (proper == height) return;
    heights[cell] = proper;
    count(LOST, height - proper);
}
