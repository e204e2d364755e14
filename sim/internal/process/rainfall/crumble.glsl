// crumble.go for a device.

layout(std430, binding = 2) readonly buffer Bedrock { int bedrock[]; };
layout(std430, binding = 3) buffer Rubble { int rubble[]; };

#include "masks.glsl"

void topple(int x, int y) {
    int cell = index(x, y);
    if (bedrock[cell] == HELD || !rainsOn(cell, 0u)) return;
    int here = heights[cell], highest = heights[cell - 1], takers[8], takerCount = 0;
    ivec2 size = ivec2(columns, rows);
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            if (dx == 0 && dy == 0) continue;
            ivec2 at = ivec2(x + dx, y + dy), live = (at + size) % size;
            highest = max(highest, heights[index(at.x, at.y)]);
            int other = index(live.x, live.y);
            if ((edges == WRAP || live == at) && bedrock[other] != HELD) takers[takerCount++] = other;
        }
    }
    int over = here - standing - highest;
    if (over <= 0) return;
    if (resists()) over = clampToAsked(int(allow(cell, here, float(over), float(over), 1.0)), over);
    for (int i = 0; i < takerCount; i++) {
        int amount = over / (takerCount + 1);
        if (hasLock()) amount = min(amount, roomAt(takers[i], heights[takers[i]]).y / 4);
        atomicAdd(rubble[cell], -amount);
        atomicAdd(rubble[takers[i]], amount);
    }
}

void addRubble(int x, int y) {
    int cell = index(x, y);
    heights[cell] += rubble[cell];
    rubble[cell] = 0;
}
