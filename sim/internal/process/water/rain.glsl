layout(std430, binding = 6) readonly buffer Bedrock { int bedrock[]; };

#include "masks.glsl"

void invocation(int x, int y) {
    int cell = index(x, y);
    precise float depth = depths[cell] + maskedRain * shareAt(cell, RAIN);
    if (heights[cell] > sea) depths[cell] = depth;
}
