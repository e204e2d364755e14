layout(std430, binding = 6) readonly buffer Bedrock { int bedrock[]; };
layout(std430, binding = 7) buffer Flow { float flow[]; };

#include "masks.glsl"

const float MAX_CURRENT = 4.0, PER_WAVE_COURANT_SQUARED = 2.7777777, PER_CURRENT_COURANT_SQUARED = 25.0;

// West, east, north and south.
vec4 dischargesAround(int cell) {
    return vec4(discharges[cell - 1], discharges[cell], discharges[plane + cell - stride], discharges[plane + cell]);
}

float outwards(vec4 around) {
    precise float sum = max(around.y, 0.0) - min(around.x, 0.0) + max(around.w, 0.0) - min(around.z, 0.0);
    return sum;
}

void exchange(int x, int y) {
    int cell = index(x, y);
    vec4 q = dischargesAround(cell);
    Face west = faces[cell - 1], east = faces[cell], north = faces[plane + cell - stride], south = faces[plane + cell];
    int height = heights[cell], load = loads[cell] + west.moved - east.moved + north.moved - south.moved;
    int slid = west.slid - east.slid + north.slid - south.slid;
    if (height > sea) height += slid;
    else load += slid;
    precise float depth = depths[cell] + (perCell * (q.x - q.y + q.z - q.w) + gain);
    if (depth <= TRICKLE || height <= sea) depth = 0.0;
    precise float square = (q.x + q.y) * (q.x + q.y) + (q.z + q.w) * (q.z + q.w) + TRICKLE_SQUARED;
    precise float passed = flow[cell] + squareRoot(square) * flowUnit;
    flow[cell] = passed;

    float descent = outwards(vec4(west.descent, east.descent, north.descent, south.descent));
    precise float most = min(depth * loadPerDepth, maxLoad);
    vec2 shares = depthFactors(depth);
    precise float spare = min(descent * capacity * shares.x, most) - float(load);
    precise float wanted = min(spare * deposition, most - float(load)) - dither;
    if (spare > 0.0) {
        precise float effort = spare * quotient(erosion, shares.y);
        precise float deepestCut = descent * cut, outflow = outwards(q) + TRICKLE;
        wanted = min(min(loosen(effort, float(height - bedrock[cell]), softness, looseness), spare),
            quotient(deepestCut, outflow)) + dither;
    }
    int taken = min(max(int(wanted), -load), height - sea - 1);
    if (resists() && height > sea && (taken > 0 || hasLock())) {
        precise float allowed = allow(cell, height, float(taken), 0.0, 1.0) + (taken < 0 ? -maskDither : maskDither);
        taken = clampToAsked(int(allowed), taken);
    }
    ivec4 crossed = ivec4(west.moved, east.moved, north.moved, south.moved) +
        ivec4(west.slid, east.slid, north.slid, south.slid);
    int lost = (x == columns - 1 ? crossed.y : 0) - (x == 0 ? crossed.x : 0) +
        (y == rows - 1 ? crossed.w : 0) - (y == 0 ? crossed.z : 0);
    if (height <= sea) {
        lost += load;
        taken = load = 0;
    }
    if (lost != 0) count(LOST, lost);
    heights[cell] = height - taken;
    loads[cell] = load + taken;
    depths[cell] = depth;
}

void fastest(int cell) {
    vec4 q = dischargesAround(cell);
    precise float wave = depths[cell] * GRAVITY, wet = depths[cell] + FILM;
    float speed = quotient(max(max(max(-q.x, q.y), max(-q.z, q.w)), 0.0), wet);
    precise float current = min(min(speed * speed, wave * (MAX_FROUDE * MAX_FROUDE)), MAX_CURRENT * MAX_CURRENT);
    precise float most = max(wave * PER_WAVE_COURANT_SQUARED, current * PER_CURRENT_COURANT_SQUARED);
    keepMax(most);
}

void depositLoad(int cell) {
    int laid = min(loads[cell], int(maxLoad));
    if (laid != loads[cell]) count(LOST, loads[cell] - laid);
    heights[cell] += laid;
    loads[cell] = 0;
}
