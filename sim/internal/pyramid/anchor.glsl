layout(std430, binding = 4) readonly buffer Filter { int taps[]; };
layout(std430, binding = 5) buffer Between { float between[]; }; // the live columns, in the anchor's rows

int tapIndex(int tap) { return taps[filtered + 1 + 2 * tap]; }
float tapWeight(int tap) { return intBitsToFloat(taps[filtered + 2 + 2 * tap]); }

#ifdef SHIFT
float riseAt(int x, int y) {
    precise float sum = 0.0;
    for (int tap = taps[y]; tap < taps[y + 1]; tap++) sum += tapWeight(tap) * between[tapIndex(tap) * columns + x];
    return sum;
}
#else
layout(std430, binding = 2) buffer Anchor { float anchor[]; };
layout(std430, binding = 3) buffer Rises { float rises[]; };

const int SHRINK_Y = 0, SHRINK_X = 1, SPREAD_X = 2;

void invocation(int x, int y) {
    int at = y * anchorColumns + x, cell = pass == SHRINK_Y ? y : x;
    precise float sum = 0.0;
    for (int tap = taps[cell]; tap < taps[cell + 1]; tap++) {
        int from = tapIndex(tap);
        if (pass == SHRINK_Y) sum += tapWeight(tap) * float(heights[index(x, from)]);
        else if (pass == SHRINK_X) sum += tapWeight(tap) * between[y * columns + from];
        else sum += tapWeight(tap) * rises[y * anchorColumns + from];
    }
    if (pass != SHRINK_X) {
        between[y * columns + x] = sum;
        return;
    }
    precise float height = sum * quantum, rise = share * (anchor[at] - height), next = height + rise;
    rises[at] = rise;
    anchor[at] = next;
}
#endif
