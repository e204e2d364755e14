// masked.go for a device.

layout(std430, binding = 3) readonly buffer Bedrock { int bedrock[]; };

#include "masks.glsl"

const float TINY_SQUARE = 1e-6, HARDEST_BED = 10.0;

// The squares of the gradients at the four faces, from the nine cells around, row by row.
vec4 squaresOf(float v[9]) {
    precise vec4 drop = vec4(v[3] - v[4], v[4] - v[5], v[1] - v[4], v[4] - v[7]);
    precise vec4 tilt = (vec4(v[6] - v[0], v[7] - v[1], v[2] - v[0], v[5] - v[3]) +
        vec4(v[7] - v[1], v[8] - v[2], v[5] - v[3], v[8] - v[6])) * 0.25;
    precise vec4 square = drop * drop + tilt * tilt + TINY_SQUARE;
    return square;
}

float fadeBeds(float hardness, int from, int to) {
    precise float plain = (maskValue(PLAIN, from) + maskValue(PLAIN, to)) * 0.5;
    precise float divisor = 1.0 + plain * (hardness - 1.0);
    return quotient(hardness, divisor);
}

int rockFace(float drop, float square, float ofBeds, int from, int to) {
    int donor = drop < 0.0 ? to : from;
    precise float hardness = ofBeds;
    if (isHard()) hardness *= float(levelAt(donor, HARDNESS)) * maskNumber(HARDENING) + 1.0;
    precise float full = rate * abs(drop), capped = min(hardness, maxHardness), soft, hard = 0.0;
    if (creep != 0) {
        precise float nearness = square * perCritical, cappedSquare = capped * capped;
        precise float ease = max(1.0 - nearness, slack);
        precise float rockEase = max(1.0 - quotient(nearness, cappedSquare), slack) * hardness;
        soft = quotient(full, ease);
        hard = quotient(full, rockEase);
    } else {
        float standing = standingOf(square);
        soft = full * (1.0 - standing);
        if (loose == 0) hard = full * (1.0 - standing * capped);
    }
    float spare = bedrock[donor] == HELD ? 0.0 : float((heights[donor] - bedrock[donor]) >> 2);
    int moved = int(max(min(soft, max(hard, spare)), 0.0));
    return drop < 0.0 ? -moved : moved;
}

ivec4 maskedFaces(int cell) {
    vec4 drops, squares, hardness = vec4(1.0);
    gradients(cell, drops, squares);
    if (isResting(squares)) return ivec4(0);
    if (hasStrata()) {
        precise float beds[9], integrals[9];
        for (int i = 0; i < 9; i++) {
            int other = cell + (i / 3 - 1) * stride + i % 3 - 1;
            beds[i] = bedAt(other, heights[other]);
            integrals[i] = beds[i] * maskNumber(MEAN) + excess(beds[i]);
        }
        vec4 ofBeds = squaresOf(beds), ofIntegrals = squaresOf(integrals);
        for (int i = 0; i < 4; i++) {
            hardness[i] = clamp(squareRoot(quotient(ofBeds[i], ofIntegrals[i])), 1.0, HARDEST_BED);
        }
    }
    ivec4 moved, from = cell - ivec4(1, 0, stride, 0), to = cell + ivec4(0, 1, 0, stride);
    for (int i = 0; i < 4; i++) {
        if (hasPlainRock()) hardness[i] = fadeBeds(hardness[i], from[i], to[i]);
        moved[i] = loose != 0 || isHard() ? rockFace(drops[i], squares[i], hardness[i], from[i], to[i]) :
            face(drops[i], squares[i]);
        if (hasLock()) moved[i] = restrain(moved[i], from[i], to[i]);
    }
    return moved;
}
