layout(std430, binding = 0) buffer Heights { int heights[]; };
layout(std430, binding = 1) buffer Counters { uint counters[]; };

const int OPEN = 0, FIXED = 1, CLOSED = 2, WRAP = 3;
const int LOST = 0, ERODED = 1, DEPOSITED = 2, WORK = 3, UPLIFTED = 4, MARGIN = 5;
const int HELD = -(1 << 30);

int index(int x, int y) { return (y + 1) * stride + x + 1; }

// OpenGL 4.3 has no 64-bit atomics. Each carry is seen by exactly one adder, so the order does not matter.
void count64(int counter, uvec2 amount) {
    uint carry;
    uaddCarry(atomicAdd(counters[2 * counter], amount.x), amount.x, carry);
    if (amount.y + carry != 0u) atomicAdd(counters[2 * counter + 1], amount.y + carry);
}

void count(int counter, int amount) { count64(counter, uvec2(amount, amount >> 31)); }

// For Terrain.DispatchMax. Floats that are not negative sort as their bits do.
void keepMax(float value) {
    if (floatBitsToUint(value) > counters[0]) atomicMax(counters[0], floatBitsToUint(value));
}

float loosen(float effort, float sediment, float softness, float looseness) {
    precise float taken = effort + max(min(sediment, effort * softness), 0.0) * looseness;
    return taken;
}
