// kernel.go for a device. "precise" keeps the driver from fusing or reordering, so the bits are the same.

layout(std430, binding = 2) buffer Ring { int ring[]; };
layout(std430, binding = 3) buffer Crowds { int crowds[]; };
layout(std430, binding = 4) buffer NextCrowds { int nextCrowds[]; };
layout(std430, binding = 5) readonly buffer Bedrock { int bedrock[]; };
layout(std430, binding = 6) buffer Runoff { int runoff[]; };

#include "masks.glsl"

const int X = 0, Y = 1, VX = 2, VY = 3, WATER = 4, LOAD = 5, BEHIND = 6, TAKEN = 7, AGE = 8;
#define field(name) ring[name * slots + slot]

const int FULL_WATER = 1 << 30;
const float NORMAL_Z_SQUARED = 1.359556, TINY_SQUARE = 1e-12, FULL_RUNOFF = 64.0, LONGEST_RUN = 16.0;

ivec3 threeAround(int cell) { return ivec3(heights[cell - 1], heights[cell], heights[cell + 1]); }

ivec2 wrap(ivec2 at) {
    uvec2 p = uvec2(at), span = uvec2(wrapX, wrapY);
    return ivec2(min(p, min(p + span, p - span)));
}

void land(int slot, ivec2 at) {
    field(X) = at.x;
    field(Y) = at.y;
    atomicAdd(nextCrowds[cellAt(at)], 1);
}

void end(int slot, int steps) {
    count(WORK, steps);
    field(AGE) = 0;
}

void stepSlot(int slot) {
    int age = field(AGE);
    if (age == 0) return;
    ivec2 at = ivec2(field(X), field(Y));
    int water = field(WATER), load = field(LOAD), cell = cellAt(at), crowd = crowds[cell];
    field(BEHIND) = cell;
    if (heights[cell] <= sea) {
        field(TAKEN) = 0;
        count(LOST, load);
        end(slot, age - 1);
        return;
    }
    if (water < dryBelow) {
        int laid = load;
        if (hasLock()) {
            precise float room = float(roomAt(cell, heights[cell]).y) * shareOf(crowd);
            laid = min(load, int(room));
            count(LOST, load - laid);
        }
        field(TAKEN) = -laid;
        end(slot, age - 1);
        return;
    }

    // Sense the ground.
    ivec3 north = threeAround(cell - stride), middle = threeAround(cell), south = threeAround(cell + stride);
    int here = middle.y;
    ivec3 sums = north + 2 * middle + south, differences = north - south, highs = max(north, max(middle, south));
    ivec2 slope = ivec2(sums.x - sums.z, differences.x + 2 * differences.y + differences.z);
    int highest = max(highs.x, max(highs.y, highs.z));
    float share = shareOf(crowd);

    // Move.
    precise float volume = float(water) * (1.0 / FULL_WATER);
    precise float mass = volume * density;
    precise vec2 force = vec2(slope) * steepness;
    precise float weight = (force.x * force.x + force.y * force.y + NORMAL_Z_SQUARED) * (mass * mass);
    precise vec2 v = clamp(intBitsToFloat(ivec2(field(VX), field(VY))) + force * rsqrt(weight), -maxSpeed, maxSpeed);
    at = wrap(at + ivec2(v * float(ONE_CELL)));
    v *= keep;
    ivec2 reach = clamp(at, ivec2(minReach), ivec2(maxReachX, maxReachY));
    int there = heights[cellAt(reach)];

    // Exchange material with the cell left behind.
    precise float square = v.x * v.x + v.y * v.y + TINY_SQUARE;
    precise float speed = square * rsqrt(square);
    precise float fall = float(max(here - max(there, sea + 1), 0));
    precise float capacity = min(volume * speed * fall, maxLoad);
    precise float wanted = volume * deposition * (capacity - float(load));
    if (looseness > 0.0) wanted = loosen(wanted, float(here - bedrock[cell]) * share, softness, looseness);
    precise float room = float(highest - here) + maxPile;
    precise float spare = volume * maxLoad * 4.0 - float(load);
    precise float part = share * bite;
    precise float bounded = min(clamp(wanted, -room * part, fall * part), spare);
    int taken = int(bounded);
    if (resists()) {
        int lowest = min(min(middle.x, middle.z), min(north.y, south.y)), asked = taken;
        if (taken > 0 || hasLock()) {
            taken = clampToAsked(int(allow(cell, here, float(taken), float(here - lowest), share)), asked);
        }
        precise float most = volume * maxLoad * 4.0;
        int spilt = taken > asked ? max(load + taken - int(most), 0) : 0;
        if (spilt > 0) count(LOST, spilt);
        load -= spilt;
    }
    load += taken;
    field(TAKEN) = taken;
    precise float run = float(max(water - evaporation, 0)) * (FULL_RUNOFF / FULL_WATER) * min(speed, LONGEST_RUN);
    if (sampling != 0) atomicAdd(runoff[cell], int(run));

    // Meet the edge.
    bvec2 outside = greaterThanEqual(uvec2(at), uvec2(spanX, spanY));
    if (any(outside) && edges != CLOSED) {
        count(LOST, load);
        end(slot, age);
        return;
    }
    v = mix(v, -v, outside);
    field(VX) = floatBitsToInt(v.x);
    field(VY) = floatBitsToInt(v.y);
    field(WATER) = water - evaporation;
    field(LOAD) = load;
    field(AGE) = age + 1;
    land(slot, reach - (at - reach));
}

void erodeSlot(int slot) {
    int behind = field(BEHIND);
    if (behind != 0) {
        atomicAdd(heights[behind], -field(TAKEN));
        crowds[behind] = 0;
        field(BEHIND) = 0;
    }

    int birth = slot - firstSlot + (slot < firstSlot ? slots : 0);
    if (birth >= births) return;
    uint number = hash(firstBorn + uint(birth));
    uvec2 at, low;
    umulExtended(uvec2(hash(number + keyX), hash(number + keyY)), uvec2(spanX, spanY), at, low);
    if (!rainsOn(cellAt(ivec2(at)), hash(number + (keyX ^ keyY)))) return;
    field(VX) = 0;
    field(VY) = 0;
    field(WATER) = FULL_WATER;
    field(LOAD) = 0;
    field(AGE) = 1;
    land(slot, ivec2(at));
}
