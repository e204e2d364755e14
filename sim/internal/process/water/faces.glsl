layout(std430, binding = 6) writeonly buffer Next { float next[]; };
layout(std430, binding = 7) readonly buffer Bedrock { int bedrock[]; };

#include "masks.glsl"

int limitBanks(int slid, int a, int b) {
    if (slid == 0) return 0;
    if (isHard()) {
        int donor = slid < 0 ? b : a, receiver = a + b - donor;
        precise float hard = float(slid) *
            erodibilityAt(donor, heights[donor], float(heights[donor] - heights[receiver]));
        slid = limitToRock(donor, slid, int(hard));
    }
    return hasLock() ? restrain(slid, a, b) : slid;
}

void face(int cellA, int across, int along, int offset) {
    int cellB = cellA + across, other = plane - offset;
    float a = depths[cellA], b = depths[cellB], old = discharges[offset + cellA];
    precise float step = float(heights[cellA] - heights[cellB]) * quantum;
    precise float fall = step + (a - b);
    precise float depth = max(max(a + min(step, 0.0), b - max(step, 0.0)), FILM);

    precise float cross = (discharges[other + cellA] + discharges[other + cellB]
        + discharges[other + cellA - along] + discharges[other + cellB - along]) * 0.25;
    precise float square = old * old + cross * cross + TRICKLE_SQUARED;
    float root = rcbrt(depth);
    precise float cube = root * root * root;
    precise float strength = squareRoot(square);
    vec2 shares = depthFactors(max(a, b));
    precise float power = strength * undercut * shares.x;
    precise float slid = float(heights[cellA] - heights[cellB]) * min(quotient(power, shares.y), MAX_SLIDE);
    precise float drag = friction * strength * (cube * cube * root);
    precise float head = depth * GRAVITY;
    precise float wave = squareRoot(head);
    precise float resistance = 1.0 + (drag + drag) + wave * calm;
    precise float pushed = old + push * min(depth, deepest) * fall + drag * old;
    float q = quotient(pushed, resistance);

    bool forwards = q > 0.0;
    float donor = forwards ? a : b, downhill = forwards ? min(fall, step) : -max(fall, step);
    int load = loads[forwards ? cellA : cellB];
    precise float limit = min(donor, depth) * min(wave * MAX_FROUDE, maxSpeed);
    q = clamp(q, -limit, limit);
    if (abs(q) <= TRICKLE) q = 0.0;
    precise float passed = q * perCell, wet = donor + FILM;
    precise float moved = float(load) * quotient(passed, wet), descent = q * max(downhill, 0.0);
    next[offset + cellA] = q;
    faces[offset + cellA] = Face(int(moved), masks == 0 ? int(slid) : limitBanks(int(slid), cellA, cellB), descent);
}

// The west and north faces of a cell, or of one just beyond the live cells.
void invocation(int x, int y) {
    if (y < rows) face(index(x - 1, y), 1, stride, 0);
    if (x < columns) face(index(x, y - 1), stride, 1, plane);
}
