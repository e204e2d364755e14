// kernel.go for a device. "precise" keeps the driver from fusing or reordering, so the bits are the same.

struct Drop {
    int x, y;
    float dx, dy, energy;
    int load, state, acted, fromX, fromY, dug, laid, runoff;
};

layout(std430, binding = 2) buffer Shower { Drop shower[]; };
layout(std430, binding = 3) buffer Crowds { int crowds[]; };
layout(std430, binding = 4) buffer NextCrowds { int nextCrowds[]; };
layout(std430, binding = 5) readonly buffer Weights { int weights[]; };
layout(std430, binding = 6) readonly buffer Bedrock { int bedrock[]; };
layout(std430, binding = 7) buffer Runoff { int runoffs[]; };

#include "masks.glsl"

const int GONE = 0, ROLLING = 1, RETURNING = 2, DISC_STRIDE = 16, WIDE_REACH = 7;
const float TINY_SQUARE = 1e-14, TURNED_ROUND = -0.95;

ivec2 birthplace(uint number) {
    uint tile = number / perTile, within, unused;
    umulExtended(hash(hash(number) + keyY), lane, within, unused);
    uvec2 at, low;
    umulExtended(uvec2(hash(hash(number) + keyX), number % perTile * lane + within), uvec2(tileX, tileY), at, low);
    return ivec2(firstX, firstY) + 2 * ivec2(tile % across, tile / across) * ivec2(tileX, tileY) + ivec2(at);
}

ivec2 corner(ivec2 at, out vec2 past) {
    at -= ONE_CELL / 2;
    past = vec2(at & (ONE_CELL - 1)) * (1.0 / ONE_CELL);
    return at >> CELL_BITS;
}

// The height, the highest corner and the gradient.
vec4 sampleAt(ivec2 at, int origin) {
    vec2 past;
    ivec2 first = corner(at, past);
    int cell = index(first.x, first.y);
    ivec2 west = ivec2(heights[cell], heights[cell + stride]);
    ivec2 east = ivec2(heights[cell + 1], heights[cell + stride + 1]);
    precise vec2 rise = vec2(east - west);
    precise vec2 along = vec2(west - origin) + past.x * rise;
    precise vec2 slope = vec2(rise.x + past.y * (rise.y - rise.x), along.y - along.x);
    precise float height = along.x + past.y * slope.y;
    return vec4(height, float(max(max(west.x, west.y), max(east.x, east.y)) - origin), slope);
}

int folded(ivec2 at) {
    ivec2 size = ivec2(columns, rows), beyond = at - clamp(at, ivec2(0), size - 1);
    at -= edges == WRAP ? sign(beyond) * size : 2 * beyond - sign(beyond);
    return index(at.x, at.y);
}

bool besideLock(Drop d) { return hasLock() && maskValue(LEEWAY, cellAt(ivec2(d.fromX, d.fromY))) < nearLeeway; }

int freeWeight(int cell, int weight) { return (weight * levelAt(cell, FREEDOM) + WHITE / 2) / WHITE; }

// The wide disc's weights follow those of the disc that digs.
int discWeight(Drop d, bool wide, out ivec2 most) {
    most = ivec2(0x7fffffff);
    if (!besideLock(d)) return wide ? wideWeight : totalWeight;
    int disc = wide ? WIDE_REACH : reach, top = wide ? DISC_STRIDE : 0, total = 0;
    ivec2 first = (ivec2(d.fromX, d.fromY) >> CELL_BITS) - disc;
    for (int j = 0; j <= 2 * disc; j++) {
        for (int i = 0; i <= 2 * disc; i++) {
            int cell = folded(first + ivec2(i, j)), weight = freeWeight(cell, weights[(top + j) * DISC_STRIDE + i]);
            if (weight > 0) most = min(most, roomAt(cell, heights[cell]) / weight);
            total += weight;
        }
    }
    return total;
}

float limitDeposit(Drop d, float amount, float share) {
    vec2 past;
    ivec2 first = corner(ivec2(d.fromX, d.fromY), past);
    float least = amount;
    for (int i = 0; i < 4; i++) {
        int cell = folded(first + ivec2(i & 1, i >> 1));
        least = min(least, -allow(cell, heights[cell], -amount, 0.0, share));
    }
    return least;
}

void end(inout Drop d, uint number, int amount) {
    ivec2 most;
    int weight = discWeight(d, true, most);
    if (d.state != RETURNING && besideLock(d)) amount = min(amount / wideWeight, most.y) * weight;
    d.dug = weight > 0 ? -(amount / weight) : 0;
    d.laid = amount + d.dug * weight;
    d.load -= amount;
    d.state = d.load > 0 ? RETURNING : GONE;
    ivec2 at = birthplace(number);
    d.x = at.x;
    d.y = at.y;
}

void leave(inout Drop d) {
    d.state = GONE;
    count(LOST, d.load);
}

void advance(inout Drop d, uint number) {
    if (d.state == RETURNING) {
        end(d, number, d.load);
        return;
    }
    ivec2 at = ivec2(d.x, d.y), span = ivec2(spanX, spanY);
    int cell = cellAt(at), origin = heights[cell], rock = bedrock[cell];
    float share = shareOf(crowds[cell]);
    if (rock == HELD) {
        leave(d);
        return;
    }

    // Turn, and move.
    vec4 sampled = sampleAt(at, origin);
    precise vec2 direction = vec2(d.dx, d.dy) * inertia - sampled.zw * pull;
    precise float square = direction.x * direction.x + direction.y * direction.y;
    if (ending != 0 || d.energy < minEnergy || square < TINY_SQUARE) {
        precise float most = mound * share;
        end(d, number, min(d.load, int(most)));
        return;
    }
    float scale = rsqrt(square);
    precise float turn = (direction.x * d.dx + direction.y * d.dy) * scale;
    if (turn < TURNED_ROUND) d.energy *= 0.5;
    direction *= scale;
    d.runoff = runoff;
    at += ivec2(direction * float(ONE_CELL));
    bvec2 outside = greaterThanEqual(uvec2(at), uvec2(span));
    if (any(outside) && edges != CLOSED && edges != WRAP) {
        leave(d);
        return;
    }
    if (edges == WRAP) at += span * (ivec2(lessThan(at, ivec2(0))) - ivec2(greaterThanEqual(at, span)));
    else direction = mix(direction, -direction, outside);
    at = clamp(at, ivec2(0), span - 1);
    d.x = at.x;
    d.y = at.y;
    d.dx = direction.x;
    d.dy = direction.y;

    // Exchange material with the ground left behind.
    float here = sampled.x, there = sampleAt(at, origin).x, load = float(d.load);
    precise float fall = here - there;
    precise float speed = d.energy * rsqrt(d.energy);
    precise float most = fall > 0.0 ? min(capacity * max(fall, minFall) * speed * water, maxLoad) : 0.0;
    int weight = totalWeight;
    if (load < most) {
        precise float effort = erosion * (most - load), sediment = float(origin - rock) * spread * share;
        precise float allowed = min(fall, clamp(-there, 0.0, fall) * spread * share);
        precise float part = spread * share;
        allowed = min(loosen(effort, sediment, softness, looseness), allowed);
        if (masks != 0) allowed = allow(cell, origin, allowed, fall, part);
        precise float dug = allowed * perWeight;
        d.dug = int(dug);
        if (d.dug > 0 && hasLock()) {
            ivec2 depths;
            weight = discWeight(d, false, depths);
            d.dug = min(d.dug, depths.x);
        }
    } else {
        precise float room = max(sampled.y, there) - here + maxPile;
        precise float laid = min(deposition * (load - most), room * share);
        if (hasLock()) laid = limitDeposit(d, laid, share);
        d.laid = min(int(laid), d.load);
    }
    d.load += d.dug * weight - d.laid;
    precise float energy = d.energy + gravity * fall;
    d.energy = energy;
}

void readDrop(int number) {
    if (number >= drops) return;
    Drop d = shower[number];
    if (age == 0) {
        ivec2 at = birthplace(uint(number));
        d = Drop(at.x, at.y, 0.0, 0.0, 1.0, 0, ROLLING, 0, 0, 0, 0, 0, 0);
        if (!rainsOn(cellAt(at), hash(hash(uint(number)) + (keyX ^ keyY)))) d.state = GONE;
    }
    int was = d.state;
    if (was == GONE) {
        shower[number].acted = 0;
        return;
    }
    d = Drop(d.x, d.y, d.dx, d.dy, d.energy, d.load, was, 1, d.x, d.y, 0, 0, 0);
    advance(d, uint(number));
    if (was == ROLLING && d.state != ROLLING) count(WORK, age);
    shower[number] = d;
}

void add(ivec2 at, int amount) {
    if (amount != 0) atomicAdd(heights[folded(at)], amount);
}

ivec2 split(int amount, float past) {
    precise float second = float(amount) * past;
    return ivec2(amount - int(second), int(second));
}

void writeDrop(int number) {
    if (number >= drops) return;
    Drop d = shower[number];
    if (d.acted == 0) return;
    ivec2 from = ivec2(d.fromX, d.fromY);
    crowds[cellAt(from)] = 0;
    if (d.runoff != 0) atomicAdd(runoffs[cellAt(from)], d.runoff);
    if (d.state == ROLLING) atomicAdd(nextCrowds[cellAt(ivec2(d.x, d.y))], 1);
    bool scaled = besideLock(d);
    int disc = d.dug > 0 ? reach : WIDE_REACH, top = d.dug > 0 ? 0 : DISC_STRIDE;
    for (int j = 0; d.dug != 0 && j <= 2 * disc; j++) {
        for (int i = 0; i <= 2 * disc; i++) {
            ivec2 at = (from >> CELL_BITS) + ivec2(i, j) - disc;
            int weight = weights[(top + j) * DISC_STRIDE + i];
            add(at, -d.dug * (scaled ? freeWeight(folded(at), weight) : weight));
        }
    }
    vec2 past;
    ivec2 first = corner(from, past), halves = split(d.laid, past.y);
    for (int j = 0; d.laid != 0 && j < 2; j++) {
        ivec2 parts = split(halves[j], past.x);
        add(first + ivec2(0, j), parts.x);
        add(first + ivec2(1, j), parts.y);
    }
}

// This is given a buffer of one word in place of the crowds.
void countDrop(int number) {
    if (number < drops && shower[number].state == ROLLING) atomicAdd(crowds[0], 1);
}
