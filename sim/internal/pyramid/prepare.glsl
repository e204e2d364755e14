#ifdef PLACE
layout(std430, binding = 2) readonly buffer Source { float source[]; };

void invocation(int x, int y) { planes[plane + y * planeStride + x] = source[y * mapColumns + x]; }
#endif

#ifdef EXTEND
void invocation(int line, int depth) {
    int first = plane + line * along, last = first + (extent - 1) * across, d = (depth + 1) * across;
    precise vec2 ends = vec2(planes[first], planes[last]);
    if (edges == WRAP) ends = vec2(planes[last + across - d], planes[first - across + d]);
    else if (sloped != 0) ends = 2.0 * ends - vec2(planes[first + d], planes[last - d]);
    planes[first - d] = ends.x;
    planes[last + d] = ends.y;
}
#endif

#ifdef SLOPES
// The heights are the first plane.
void invocation(int x, int piece) {
    uvec2 total = uvec2(0);
    for (int y = piece * PIECE_ROWS; y < min((piece + 1) * PIECE_ROWS, mapRows); y++) {
        int cell = (y + APRON) * planeStride + x + APRON;
        precise vec4 rise = vec4(planes[cell - 1], planes[cell + 1], planes[cell - planeStride],
            planes[cell + planeStride]) - planes[cell];
        precise float square = 0.5 * (rise.x * rise.x + rise.y * rise.y + rise.z * rise.z + rise.w * rise.w);
        precise float slope = square * rsqrt(square), units = min(slope * factor, MAX_HEIGHT);
        planes[plane + y * planeStride + x] = slope;
        total = add64(total, int(units));
    }
    count64(0, total);
}
#endif

#ifdef MEANDER
layout(std430, binding = 2) writeonly buffer Inherited { float inherited[]; };

// Displaces the first plane.
void invocation(int x, int y) {
    vec3 sampled = creased(0, locate((ivec2(x, y) - 1) * 65536 + meanderAt(RING_X, x, y)));
    precise float value = factor * within(sampled.x, sampled);
    inherited[y * (mapColumns + 2) + x] = value;
}
#endif
