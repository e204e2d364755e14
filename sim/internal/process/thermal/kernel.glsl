// kernel.go for a device. Both cells of a face work out the same amount, so nothing is gained or lost.

layout(std430, binding = 2) writeonly buffer Next { int next[]; };

int face(int difference, int sideways) {
    precise float drop = float(difference);
    precise float tilt = float(sideways) * 0.25;
    precise float square = drop * drop + tilt * tilt + 1.0;
    precise float excess = 1.0 - talus * rsqrt(square);
    precise float moved = rate * drop * max(excess, 0.0);
    return int(moved);
}

void invocation(int x, int y) {
    int cell = index(x, y), here = heights[cell];
    int nw = heights[cell - stride - 1], n = heights[cell - stride], ne = heights[cell - stride + 1];
    int w = heights[cell - 1], e = heights[cell + 1];
    int sw = heights[cell + stride - 1], s = heights[cell + stride], se = heights[cell + stride + 1];

    int west = face(w - here, sw - nw + s - n), east = face(here - e, s - n + se - ne);
    int north = face(n - here, ne - nw + e - w), south = face(here - s, e - w + se - sw);
    int gain = west - east + north - south;
    next[cell] = here + gain;

    int lost = (x == columns - 1 ? east : 0) - (x == 0 ? west : 0) + (y == rows - 1 ? south : 0) - (y == 0 ? north : 0);
    if (lost != 0) count(LOST, lost);
    if (watch != 0 && (gain | lost) != 0) count(WORK, 1);
}
