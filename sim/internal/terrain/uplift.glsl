layout(std430, binding = 2) buffer Bedrock { int bedrock[]; };
layout(std430, binding = 3) buffer Accounted { int accounted[]; };

#include "masks.glsl"

void invocation(int x, int y) {
    if (x == 0 && y == 0) bedrock[masks + RISEN] = floatBitsToInt(risen);
    int cell = index(x, y), level = levelAt(cell, UPLIFT);
    if (bedrock[cell] == HELD) return;
    int rise = rounds * level + (phase + rest) * level / WHITE - phase * level / WHITE;
    if (hasLock()) rise = min(rise, roomAt(cell, heights[cell]).y);
    if (rise == 0) return;
    heights[cell] += rise;
    bedrock[cell] += rise;
    accounted[cell] += rise;
    bool inMargin = min(x, y) < hidden || x >= columns - hidden || y >= rows - hidden;
    count(inMargin ? MARGIN : UPLIFTED, rise);
}
