// masks.go, lock.go, strata.go and transfer.go for a device. The masks follow the bedrock in its buffer,
// from the word that the uniform `masks` gives, which is 0 if there are none.

const int FREEDOM = 0, RAIN = 8, HARDNESS = 16, UPLIFT = 24, WHITE = 255, COLUMN_SLICES = 2048;
const float PER_LEVEL = 0.003921569, MAX_LEEWAY = 536870912.0, FARTHEST_BED = 1e9, LEAST_ERODIBILITY = 0.1;

// The words of maskHeader.
const int PER_UNIT = 0, RISEN = 1, MEAN = 2, HARDENING = 3, PER_QUANTUM = 4;
const int HARD = 5, LEVELS = 6, LOCK_HEIGHTS = 7, LEEWAY = 8, SHIFT = 9, COLUMN = 10, PLAIN = 11;

float maskNumber(int word) { return intBitsToFloat(bedrock[masks + word]); }
int maskWord(int array, int at) { return bedrock[bedrock[masks + array] + at]; }
float maskValue(int array, int at) { return intBitsToFloat(maskWord(array, at)); }

bool isHard() { return masks != 0 && bedrock[masks + HARD] != 0; }
bool hasLock() { return masks != 0 && bedrock[masks + LOCK_HEIGHTS] != 0; }
bool resists() { return isHard() || hasLock(); }
bool hasStrata() { return masks != 0 && bedrock[masks + COLUMN] != 0; }
bool hasPlainRock() { return masks != 0 && bedrock[masks + PLAIN] != 0; }

int levelAt(int cell, int mask) {
    if (bedrock[masks + LEVELS] == 0) return mask == HARDNESS ? 0 : WHITE;
    return (maskWord(LEVELS, cell) >> mask) & WHITE;
}

float shareAt(int cell, int mask) {
    precise float share = float(levelAt(cell, mask)) * PER_LEVEL;
    return share;
}

ivec2 bounds(int cell) {
    precise float leeway = min(maskValue(LEEWAY, cell) * maskNumber(PER_QUANTUM), MAX_LEEWAY);
    return maskWord(LOCK_HEIGHTS, cell) + ivec2(-int(leeway), int(leeway));
}

// How far a cell may fall, and rise.
ivec2 roomAt(int cell, int height) {
    ivec2 limits = bounds(cell);
    return max(ivec2(height - limits.x, limits.y - height), 0);
}

float bedAt(int cell, int height) {
    precise float bed = float(height) * maskNumber(PER_UNIT) - maskValue(SHIFT, cell) -
        float(levelAt(cell, UPLIFT)) * maskNumber(RISEN);
    return clamp(bed, -FARTHEST_BED, FARTHEST_BED);
}

float excess(float bed) {
    float whole = floor(bed);
    int slice = int(whole) & (COLUMN_SLICES - 1);
    precise float sum = maskValue(COLUMN, slice) +
        (bed - whole) * (maskValue(COLUMN, slice + 1) - maskValue(COLUMN, slice));
    return sum;
}

float maskErodibility(int cell) {
    precise float hardness = 1.0 + float(levelAt(cell, HARDNESS)) * maskNumber(HARDENING);
    return maskNumber(HARDENING) == 0.0 ? 1.0 : recip(hardness);
}

float erodibilityAt(int cell, int height, float fall) {
    precise float erodibility = maskErodibility(cell);
    if (hasStrata()) {
        precise float bed = bedAt(cell, height), span = max(fall * maskNumber(PER_UNIT), 1.0);
        precise float foot = max(bed - span, -FARTHEST_BED);
        precise float mean = maskNumber(MEAN) + (excess(bed) - excess(foot)) * recip(span);
        precise float beds = clamp(mean, LEAST_ERODIBILITY, 1.0);
        if (hasPlainRock()) beds += maskValue(PLAIN, cell) * (1.0 - beds);
        erodibility *= beds;
    }
    return erodibility;
}

float allow(int cell, int height, float amount, float fall, float share) {
    precise float allowed = amount;
    if (amount > 0.0 && isHard()) {
        int rock = min(bedrock[cell], height);
        precise float loose = float(height - rock) * share;
        if (loose < amount) allowed = loose + (amount - loose) * erodibilityAt(cell, rock, fall);
    }
    if (hasLock()) {
        precise vec2 room = vec2(roomAt(cell, height)) * share;
        allowed = clamp(allowed * shareAt(cell, FREEDOM), -room.y, room.x);
    }
    return allowed;
}

int clampToAsked(int allowed, int asked) { return clamp(allowed, min(asked, 0), max(asked, 0)); }

int limitToRock(int donor, int soft, int hard) {
    int loose = bedrock[donor] == HELD ? 0 : max(heights[donor] - bedrock[donor], 0) >> 2;
    return clamp(soft, min(hard, -loose), max(hard, loose));
}

int restrain(int moved, int a, int b) {
    ivec2 roomA = roomAt(a, heights[a]), roomB = roomAt(b, heights[b]);
    int freedom = min(levelAt(a, FREEDOM), levelAt(b, FREEDOM));
    precise float slowed = float(moved) * (float(freedom) * PER_LEVEL);
    return clamp(int(slowed), -(min(roomA.y, roomB.x) >> 2), min(roomA.x, roomB.y) >> 2);
}

bool rainsOn(int cell, uint random) { return masks == 0 || int(random % uint(WHITE)) < levelAt(cell, RAIN); }
