layout(std430, binding = 2) buffer Bedrock { int bedrock[]; };
layout(std430, binding = 3) writeonly buffer InitialRim { int initialRim[]; };
layout(std430, binding = 4) readonly buffer Coarse { int coarse[]; };

const int DEPTH = 9;

ivec2 marginCell(int along, int depth) {
    ivec2 across = depth < DEPTH ? ivec2(depth - 1) : ivec2(columns, rows) - (depth - DEPTH);
    return along < columns + 2 ? ivec2(along - 1, across.y) : ivec2(across.x, along - columns - 2 + inset);
}

int coarseCell(ivec2 place) { return ((place.y >> 16) + inset + 1) * oldStride + (place.x >> 16) + inset + 1; }

float above(ivec2 place, int level) {
    int north = coarseCell(place), south = north + oldStride;
    precise vec2 past = fraction(place);
    return blend(blend(float(coarse[north] - level), float(coarse[north + 1] - level), past.x),
        blend(float(coarse[south] - level), float(coarse[south + 1] - level), past.x), past.y);
}

void invocation(int along, int depth) {
    ivec2 at = marginCell(along, depth), from = clamp(at, ivec2(inset), ivec2(mapColumns, mapRows) + inset - 1);
    ivec2 inner = ivec2(coarsePlace(ratioX, from.x - inset), coarsePlace(ratioY, from.y - inset));
    ivec2 outer = inner + (at - from) * ivec2(ratioX >> 15, ratioY >> 15);
    int cell = index(at.x, at.y), border = index(from.x, from.y), level = coarse[coarseCell(inner)];
    precise float rise = clamp((above(outer, level) - above(inner, level)) * scale,
        -0.25 * MAX_HEIGHT, 0.25 * MAX_HEIGHT);
    int height = max(heights[border] + int(rise), sea);
    heights[cell] = height;
    if (at.y < 0) initialRim[at.x + 1] = height;
    else if (at.y == rows) initialRim[columns + 3 + at.x] = height;
    else if (at.x < 0 || at.x == columns) initialRim[2 * (columns + 2) + 2 * at.y + min(at.x + 1, 1)] = height;
    else if (height > sea) {
        bedrock[cell] = bedrock[border] == HELD ? height : height - heights[border] + bedrock[border];
    }
}
