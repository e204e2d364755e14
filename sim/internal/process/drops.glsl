// drops.go for a device.

const int CELL_BITS = 16, ONE_CELL = 1 << CELL_BITS, JAMMED = 255;

int cellAt(ivec2 at) { return index(at.x >> CELL_BITS, at.y >> CELL_BITS); }

float shareOf(int crowd) { return crowd < JAMMED ? float(ONE_CELL / max(crowd, 1)) * (1.0 / ONE_CELL) : 0.0; }

