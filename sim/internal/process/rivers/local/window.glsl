layout(std430, binding = 2) buffer Window { int words[]; };

// The planes of the Go type window. A double buffer takes two.
const int HEIGHTS = 0, BEDROCK = 1, LEVEL = 2, RAINFALL = 4, FREE = 5;
const int ERODIBILITY = 6, BELOW = 7, ABOVE = 8, AREA = 9, NEAR = 10, TRUNK = 11;
const int PER_FALL = 12, SLOPE = 13, NEARNESS = 14, DEEPEST = 15, HIGHEST = 16;
const int GAIN = 17, SETTLING = 18, BED = 19, BED_LIMIT = 20, SENT = 21, EXTRA = 23;

const float TINY = 1e-6;

int whole(int plane, int i) { return words[plane * cells + i]; }
float number(int plane, int i) { return intBitsToFloat(whole(plane, i)); }
void put(int plane, int i, int value) { words[plane * cells + i] = value; }
void put(int plane, int i, float value) { put(plane, i, floatBitsToInt(value)); }

// A map has at least 16 cells, so four of them are more than a halo.
int fold(int at, int live) { return edges == WRAP ? (at + 4 * live) % live : clamp(at, -1, live); }

// The cell of the terrain that one of the window stands for.
ivec2 source(int x, int y) { return ivec2(fold(west - margin + x, columns), fold(north - margin + y, rows)); }
