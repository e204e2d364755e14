layout(std430, binding = 2) readonly buffer Bedrock { int bedrock[]; };

#include "masks.glsl"

void invocation(int x, int y) {
    int cell = index(x, y), height = heights[cell];
    ivec2 limits = bounds(cell);
    int proper = clamp(height, limits.x, limits.y);
    if (proper == height || bedrock[cell] == HELD) return;
    heights[cell] = proper;
    count(LOST, height - proper);
}
