// The same bits as simplex.go.
struct Wave {
    uint key;
    float iX, iY, iOrigin, jX, jY, jOrigin;
    float halves, rows, perHalf, perRow;
};

float waveModulo(float n, float period, float inverted) {
    precise float rest = n - period * floor((n + 0.5) * inverted);
    return rest;
}

uint wavePoint(Wave w, float halves, float row) {
    if (w.rows > 0.0) {
        halves = waveModulo(halves, w.halves, w.perHalf);
        row = waveModulo(row, w.rows, w.perRow);
    }
    return uint(int(halves)) * 0x9e3779b1u + uint(int(row)) * 0x85ebca77u + w.key;
}

float waveCorner(uint point, float dx, float dy) {
    const float REACH = 0.75;
    const float SINES[8] = float[](0.09801714, 0.29028466, 0.47139674, 0.6343933,
        0.77301043, 0.8819213, 0.95694035, 0.9951847);
    precise float fade = max(REACH - (dx * dx + dy * dy), 0.0);
    uint direction = hash(point) >> 27;
    bool mirrored = (direction & 8u) != 0u, opposite = direction >= 16u;
    uint i = (mirrored ? ~direction : direction) & 7u;
    float east = opposite ? -SINES[i] : SINES[i], south = opposite != mirrored ? -SINES[7u - i] : SINES[7u - i];
    fade = fade * fade;
    precise float share = fade * fade * (east * dx + south * dy);
    return share;
}

float waveAt(Wave w, int column, int row) {
    const float ROW_HEIGHT = 0.8660254, AMPLITUDE_SCALE = 16.2;
    float x = float(column), y = float(row);
    precise float u = w.iX * x + (w.iY * y + w.iOrigin), v = w.jX * x + (w.jY * y + w.jOrigin);
    float i = floor(u), j = floor(v), halves = i + i + j;
    precise float di = u - i, dj = v - j, both = di + dj;
    precise float dx = di + 0.5 * dj, dy = dj * ROW_HEIGHT;
    precise float next = dx - 1.0, between = dx - 0.5, beyond = dx - 1.5, below = dy - ROW_HEIGHT;
    precise float sum = waveCorner(wavePoint(w, halves + 2.0, j), next, dy) +
        waveCorner(wavePoint(w, halves + 1.0, j + 1.0), between, below);
    bool near = both < 1.0;
    sum = AMPLITUDE_SCALE * (sum + waveCorner(wavePoint(w, near ? halves : halves + 3.0, near ? j : j + 1.0),
        near ? dx : beyond, near ? dy : below));
    return sum;
}
