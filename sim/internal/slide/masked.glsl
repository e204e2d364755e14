// masked.go for a device.

layout(std430, binding = 3) readonly buffer Bedrock { int bedrock[]; };

#include "masks.glsl"

const float LEVEL = 1e-6;

// The squares of the gradients at the four faces, from the nine cells around, row by row.
vec4 squaresOf(float v[9]) {
    precise vec4 drop = vec4(v[3] - v[4], v[4] - v[5], v[1] - v[4], v[4] - v[7]);
    precise vec4 tilt = (vec4(v[6] - v[0], v[7] - v[1], v[2] - v[0], v[5] - v[3]) + vec4(v[7] - v[1], v[8] - v[2], v[5] - v[3], v[8] - v[6])) * 0.25;
    precise vec4 square = drop * drop + tilt * tilt + LEVEL;
    return square;
}

ivec4 maskedFaces(int cell) {
    ivec4 moved = faces(cell), from = cell - ivec4(1, 0, stride, 0), to = cell + ivec4(0, 1, 0, stride);
    if (moved == ivec4(0)) return moved;
    vec4 drops, squares, ofBeds = vec4(1.0), ofRuns = vec4(1.0);
    gradients(cell, drops, squares);
    if (hasStrata()) {
        precise float beds[9], runs[9];
        for (int i = 0; i < 9; i++) {
            int other = cell + (i / 3 - 1) * stride + i % 3 - 1;
            beds[i] = bedAt(other, heights[other]);
            runs[i] = beds[i] * maskNumber(MEAN) + excess(beds[i]);
        }
        ofBeds = squaresOf(beds);
        ofRuns = squaresOf(runs);
    }
    for (int i = 0; i < 4; i++) {
        int donor = moved[i] < 0 ? to[i] : from[i];
        if (loose != 0) {
            moved[i] = shed(donor, moved[i], 0);
        } else if (isHard()) {
            precise float erodibility = yielding(donor);
            if (hasStrata()) {
                precise float both = ofRuns[i] * ofBeds[i];
                precise float ratio = ofRuns[i] * rsqrt(both);
                erodibility *= clamp(ratio, LEAST_ERODIBILITY, 1.0);
            }
            precise float easing = max(erodibility, sheerest);
            precise float square = squares[i] * (easing * easing);
            precise float share = shareOf(square) * (creep != 0 ? erodibility : 1.0);
            moved[i] = shed(donor, moved[i], face(drops[i], share));
        }
        if (hasLock()) moved[i] = restrain(moved[i], from[i], to[i]);
    }
    return moved;
}
