// kernel.go for a device. Both cells of a face work out the same amount, so nothing is gained or lost.

layout(std430, binding = 2) writeonly buffer Next { int next[]; };

// Sets the differences across the west, east, north and south faces, and the squares of the full gradients there.
void gradients(int cell, out vec4 drops, out vec4 squares) {
    int nw = heights[cell - stride - 1], n = heights[cell - stride], ne = heights[cell - stride + 1];
    int w = heights[cell - 1], here = heights[cell], e = heights[cell + 1];
    int sw = heights[cell + stride - 1], s = heights[cell + stride], se = heights[cell + stride + 1];
    precise vec4 drop = vec4(ivec4(w - here, here - e, n - here, here - s));
    precise vec4 tilt = vec4(ivec4(sw - nw + s - n, s - n + se - ne, ne - nw + e - w, e - w + se - sw)) * 0.25;
    precise vec4 square = drop * drop + tilt * tilt;
    drops = drop;
    squares = square;
}

bool isResting(vec4 squares) { return all(lessThanEqual(squares, vec4(resting))); }

float standingOf(float square) {
    precise float above = square + 1.0;
    return quotient(talus, squareRoot(above));
}

int face(float drop, float square) {
    precise float full = rate * drop, moved;
    if (creep != 0) {
        precise float ease = max(1.0 - square * perCritical, slack);
        moved = quotient(full, ease);
    } else {
        moved = full * max(1.0 - standingOf(square), 0.0);
    }
    return int(moved);
}

ivec4 faces(int cell) {
    vec4 drops, squares;
    gradients(cell, drops, squares);
    if (isResting(squares)) return ivec4(0);
    return ivec4(face(drops.x, squares.x), face(drops.y, squares.y),
        face(drops.z, squares.z), face(drops.w, squares.w));
}

void apply(int x, int y, ivec4 moved) {
    int cell = index(x, y), here = heights[cell];
    int west = moved.x, east = moved.y, north = moved.z, south = moved.w;
    int gain = west - east + north - south;
    next[cell] = here > sea ? here + gain + lift : here;

    int lost = (x == columns - 1 ? east : 0) - (x == 0 ? west : 0) + (y == rows - 1 ? south : 0) - (y == 0 ? north : 0);
    if (countChanges != 0 && (gain | lost) != 0) count(WORK, 1);
    if (here <= sea) lost += gain;
    if (lost != 0) count(LOST, lost);
}

void steepest(int x, int y) {
    vec4 drops, squares;
    gradients(index(x, y), drops, squares);
    precise vec4 most = min(squares, drops * drops * 2.0);
    keepMax(max(max(most.x, most.y), max(most.z, most.w)));
}
