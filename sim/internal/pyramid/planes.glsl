layout(std430, binding = 4) buffer Planes { float planes[]; };
layout(std430, binding = 5) readonly buffer Waves { Wave waves[]; };

const int APRON = 6, MEANDER_X = 0, MEANDER_Y = 1, GRAIN = 2, PATCHES = 3, RING_X = 4, RING_Y = 5;

struct Place { int cell; float u, v; };

Place locate(ivec2 place) {
    vec2 past = fraction(place);
    return Place(((place.y >> 16) + APRON) * planeStride + (place.x >> 16) + APRON, past.x, past.y);
}

// Uses the waves at wave and wave + 1.
ivec2 meanderAt(int wave, int x, int y) {
    precise vec2 offset = meander * vec2(waveAt(waves[wave], x, y), waveAt(waves[wave + 1], x, y));
    return ivec2(offset);
}

float linear(int which, Place p) {
    int north = which * planeLen + p.cell, south = north + planeStride;
    return blend(blend(planes[north], planes[north + 1], p.u), blend(planes[south], planes[south + 1], p.u), p.v);
}

float spline(vec4 row, float t) {
    precise float b = row.y, a = row.x - b, c = row.z - b, d = row.w - b;
    precise float higher = t * (d - a - 3.0 * c) + 2.0 * a + 4.0 * c - d;
    precise float value = b + 0.5 * t * (c - a + t * higher);
    return value;
}

float crookedness(float before, float a, float b, float after) {
    precise float first = before - a + b - a, second = a - b + after - b, sum = first * first + second * second;
    return sum;
}

vec4 fourAt(int cell) { return vec4(planes[cell - 1], planes[cell], planes[cell + 1], planes[cell + 2]); }

// Gives the value, and the least and the greatest of the four cells around the place.
vec3 creased(int which, Place p) {
    int cell = which * planeLen + p.cell;
    vec4 above = fourAt(cell - planeStride), north = fourAt(cell);
    vec4 south = fourAt(cell + planeStride), below = fourAt(cell + 2 * planeStride);
    precise float cubic = spline(vec4(spline(above, p.u), spline(north, p.u), spline(south, p.u), spline(below, p.u)),
        p.v);
    precise float falling = crookedness(above.x, north.y, south.z, below.w);
    precise float rising = crookedness(above.w, north.z, south.y, below.x);
    precise float choice = (rising - falling) * recip(rising + falling + 1e-20);
    precise float twist = north.y - north.z + south.z - south.y;
    precise float fold = choice < 0.0 ? p.u * p.v - max(p.u + p.v - 1.0, 0.0) : min(p.u, p.v) - p.u * p.v;
    precise float value = cubic + choice * twist * fold;
    return vec3(value, min(min(north.y, north.z), min(south.y, south.z)),
        max(max(north.y, north.z), max(south.y, south.z)));
}

float within(float value, vec3 sampled) { return min(max(value, sampled.y), sampled.z); }

