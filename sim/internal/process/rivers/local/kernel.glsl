// kernel.go for a device.

const float PER_DIAGONAL = 0.70710677, RIVER_SQUARE = 1e8;
const float MAX_POWER = 1e9, DEEPEST_BED = 0.9, JUST_UNDER_ONE = 0.999999;
const float BANK_FOOT = 0.45, PER_BANK = 2.857143;

int around(int j) {
    int steps[4] = int[](1, pitch, pitch + 1, pitch - 1);
    return j % 2 == 0 ? -steps[j / 2] : steps[j / 2];
}

void sharpen(int i) {
    precise float high = number(AREA, i), low = high;
    for (int j = 0; j < 8; j++) {
        if (number(AREA, i + around(j)) > high) {
            high = number(AREA, i + around(j));
            low = number(AREA, i - around(j));
        }
    }
    precise float own = max(number(AREA, i) - brook, 0.0);
    low = clamp(low - brook, 0.0, own);
    precise float span = max(high - brook, 0.0) - low;
    precise float share = ((own - low) * recip(span + 1.0) - BANK_FOOT) * PER_BANK;
    precise float trunk = low + clamp(share, 0.0, 1.0) * span;
    put(TRUNK, i, trunk);
}

void raiseWater(int i) {
    int from = LEVEL + 1 - side, top = whole(from, i);
    for (int j = 0; j < 8; j++) top = max(top, whole(from, i + around(j)));
    put(LEVEL + side, i, whole(BEDROCK, i) == HELD ? whole(HEIGHTS, i) : top);
}

void lowerWater(int i) {
    int from = LEVEL + 1 - side, low = whole(from, i) - 1;
    for (int j = 0; j < 8; j++) low = min(low, whole(from, i + around(j)));
    put(LEVEL + side, i, max(low + 1, whole(HEIGHTS, i)));
}

// How far the level falls from a cell to another.
int stepDown(int i, int k) { return whole(LEVEL + levelSide, i) - whole(LEVEL + levelSide, i + k); }

void findReceivers(int i) {
    precise vec2 falls = vec2(0), drops = vec2(0);
    int height = whole(HEIGHTS, i), top = height;
    for (int j = 0; j < 8; j++) {
        int k = around(j);
        float fall = float(max(stepDown(i, k), 0));
        falls[j / 4] += fall;
        drops[j / 4] += fall * float(height - whole(HEIGHTS, i + k));
        top = max(top, whole(HEIGHTS, i + k));
    }
    precise float perFall = 0.0, deepest = 0.0, highest = 0.0, sum = falls[0] + falls[1] * PER_DIAGONAL;
    if (whole(BEDROCK, i) != HELD) {
        deepest = min(float(height - shore), number(BELOW, i)) * JUST_UNDER_ONE;
        highest = min(float(top - height), number(ABOVE, i)) * -JUST_UNDER_ONE;
        if (sum > 0.0) perFall = recip(sum);
    }
    precise float slope = (drops[0] + drops[1] * 0.5) * perFall, nearness = (falls[0] + falls[1] * 0.5) * perFall;
    precise float sent = min(number(AREA, i), brook) * perFall;
    put(PER_FALL, i, perFall);
    put(DEEPEST, i, deepest);
    put(HIGHEST, i, highest);
    put(SLOPE, i, slope);
    put(NEARNESS, i, nearness);
    put(SENT + side, i, sent);
    put(EXTRA + side, i, 0.0);
}

void gather(int i) {
    precise vec2 areas = vec2(0), nears = vec2(0);
    for (int j = 0; j < 8; j++) {
        int k = around(j);
        float rise = float(max(-stepDown(i, k), 0));
        areas[j / 4] += rise * number(SENT + 1 - side, i + k);
        nears[j / 4] += rise * number(EXTRA + 1 - side, i + k);
    }
    precise float area = areas[0] + areas[1] * PER_DIAGONAL + number(RAINFALL, i);
    precise float near = nears[0] + nears[1] * PER_DIAGONAL + number(RAINFALL, i);
    precise float sent = area * number(PER_FALL, i), extra = near * number(PER_FALL, i);
    put(AREA, i, area);
    put(NEAR, i, near);
    put(SENT + side, i, sent);
    put(EXTRA + side, i, extra);
}

void prepare(int i) {
    precise float area = number(AREA, i) + number(TRUNK, i), nearness = number(NEARNESS, i);
    precise float full = logTwo(max(area, TINY)), capped = min(full, logMaxArea);
    precise float power = min(onePower * expTwo(capped * exponent), MAX_POWER) * number(FREE, i);

    precise float bare = power * number(ERODIBILITY, i), soft = power * softness;
    precise float sediment = float(whole(HEIGHTS, i) - whole(BEDROCK, i));
    precise float covered = sediment * (soft * nearness + 1.0) * recip(max(soft * number(SLOPE, i), TINY));
    power = bare + clamp(covered, 0.0, 1.0) * (soft - bare);

    precise float inverted = recip(power * nearness + 1.0), square = area * area;
    precise float settling = deposition * recip(max(number(NEAR, i), TINY)) *
        expTwo((capped - full) * exponent) * inverted;
    precise float gain = power * inverted, bed = square * recip(square + RIVER_SQUARE) * power * bedSlope;
    precise float bedLimit = recip(max(nearness, TINY)) * DEEPEST_BED;
    put(AREA, i, area);
    put(GAIN, i, gain);
    put(SETTLING, i, settling);
    put(BED, i, bed);
    put(BED_LIMIT, i, bedLimit);
    put(SENT + side, i, 0.0);
    put(EXTRA + side, i, 0.0);
}

void cut(int i) {
    precise vec2 loads = vec2(0), lowerings = vec2(0);
    for (int j = 0; j < 8; j++) {
        int k = around(j), fall = stepDown(i, k);
        loads[j / 4] += float(max(-fall, 0)) * number(SENT + 1 - side, i + k);
        lowerings[j / 4] += float(max(fall, 0)) * number(EXTRA + 1 - side, i + k);
    }
    precise float load = loads[0] + loads[1] * PER_DIAGONAL;
    precise float slope = (lowerings[0] + lowerings[1] * 0.5) * number(PER_FALL, i) + number(SLOPE, i);
    precise float lowering = max(slope - leastSlope, min(slope, 0.0)) * number(GAIN, i) - load * number(SETTLING, i);
    lowering += min(max(slope * number(BED_LIMIT, i) - lowering * DEEPEST_BED, 0.0), number(BED, i));
    lowering = min(max(lowering, max(-load, number(HIGHEST, i))), number(DEEPEST, i));
    precise float sent = (load + lowering) * number(PER_FALL, i);
    put(SENT + side, i, sent);
    put(EXTRA + side, i, lowering);
}

void invocation(int x, int y) {
    int i = (y + inset) * pitch + x + inset;
    switch (kind) {
    case 0: sharpen(i); break;
    case 1: raiseWater(i); break;
    case 2: lowerWater(i); break;
    case 3: findReceivers(i); break;
    case 4: gather(i); break;
    case 5: prepare(i); break;
    case 6: cut(i); break;
    }
}
