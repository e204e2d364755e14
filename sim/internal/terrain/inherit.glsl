float inheritedAt(int x, int y) {
    if (coarseStride == 0) return 0.0;
    ivec2 place = ivec2(coarsePlace(ratioX, clamp(x - liveInset, 0, lastX)),
        coarsePlace(ratioY, clamp(y - liveInset, 0, lastY)));
    int north = ((place.y >> 16) + 1) * coarseStride + (place.x >> 16) + 1, south = north + coarseStride;
    vec2 past = fraction(place);
    return blend(blend(inherited[north], inherited[south], past.y),
        blend(inherited[north + 1], inherited[south + 1], past.y), past.x);
}

float routedFlow(int x, int y) {
    const int FRINGE = 4;
    int inside = min(min(x, y) - liveInset, min(lastX - x, lastY - y) + liveInset);
    return liveInset > 0 && inside < FRINGE ? 0.0 : inheritedAt(x, y);
}
