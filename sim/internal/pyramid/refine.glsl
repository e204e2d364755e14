layout(std430, binding = 6) readonly buffer Source { float source[]; };

const int HEIGHTS = 0, SOURCE = 1, SLOPE = 2, SEDIMENT = 3, WEAR = 4, ERODIBILITY = 5;
const float WEAR_FADING = 0.4, BEACH = 0.02;

vec3 refined(int x, int y) {
    ivec2 straight = ivec2(coarsePlace(ratioX, x), coarsePlace(ratioY, y));
    Place at = locate(straight + meanderAt(MEANDER_X, x, y));
    vec3 sampled = creased(HEIGHTS, at), smoothed = creased(SOURCE, locate(straight));
    float fine = source[y * mapColumns + x], slope = linear(SLOPE, at);
    float sediment = linear(SEDIMENT, at), wear = linear(WEAR, at);

    precise float steep = min(slope * perUsual, 1.0), worn = min(wear * perUsual, 1.0);
    precise float bare = usual * recip(usual + 4.0 * sediment) * (hasErodibility == 0 ? 1.0 : linear(ERODIBILITY, at));
    precise float finer = fine - within(smoothed.x, smoothed);
    precise float bumps = min(slope, roughest) * steep *
        (waveAt(waves[GRAIN], x, y) * max(1.0 + 1.2 * waveAt(waves[PATCHES], x, y), 0.0));
    precise float rough = sampled.x + bare * roughness * bumps, square = steep * steep;
    precise float height = within(rough, sampled) + bare * detail * finer * blend(1.0, square, worn);
    precise float faded = WEAR_FADING * wear;

    bool border = edges == FIXED && (min(x, y) == 0 || x == mapColumns - 1 || y == mapRows - 1);
    return vec3(border || fine < shore ? fine : max(height, blend(shore, fine, BEACH)), sediment, faded);
}
