layout(std430, binding = 3) readonly buffer Bedrock { int bedrock[]; };
layout(std430, binding = 4) readonly buffer Old { int old[]; };
#include "masks.glsl"

const float UNBOUNDED = 268435456.0;

void invocation(int x, int y) {
    ivec2 from = source(x, y);
    int i = y * pitch + x, cell = index(from.x, from.y), height = old[cell];
    precise float area = routedFlow(from.x, from.y) * perCell;
    vec2 room = hasLock() ? vec2(roomAt(cell, height)) : vec2(UNBOUNDED);
    put(HEIGHTS, i, height);
    put(LEVEL, i, height);
    put(BEDROCK, i, bedrock[cell]);
    put(AREA, i, area);
    put(RAINFALL, i, masks == 0 ? 1.0 : shareAt(cell, RAIN));
    put(FREE, i, masks == 0 ? 1.0 : shareAt(cell, FREEDOM));
    put(ERODIBILITY, i, 1.0);
    put(BELOW, i, room.x);
    put(ABOVE, i, room.y);
}
