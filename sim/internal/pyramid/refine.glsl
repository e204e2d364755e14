layout(std430, binding = 6) readonly buffer Source { float source[]; };

const int GROUND = 0, SOURCE = 1, SLOPE = 2, COVER = 3, WEAR = 4, SOFT = 5;
const float WEAR_FADING = 0.4, BEACH = 0.02;

vec3 arriving(int x, int y) {
    ivec2 straight = ivec2(coarsePlace(ratioX, x), coarsePlace(ratioY, y));
    Place at = locate(straight + bendAt(BEND_X, x, y));
    vec3 ground = creased(GROUND, at), smoothed = creased(SOURCE, locate(straight));
    float fine = source[y * mapColumns + x], slope = linear(SLOPE, at), cover = linear(COVER, at), wear = linear(WEAR, at);

    precise float steep = min(slope * perUsual, 1.0), worn = min(wear * perUsual, 1.0);
    precise float bare = usual * recip(usual + 4.0 * cover) * (soft == 0 ? 1.0 : linear(SOFT, at));
    precise float own = fine - within(smoothed.x, smoothed);
    precise float made = min(slope, roughest) * steep * (waveAt(waves[GRAIN], x, y) * max(1.0 + 1.2 * waveAt(waves[PATCHES], x, y), 0.0));
    precise float rough = ground.x + bare * roughness * made, square = steep * steep;
    precise float height = within(rough, ground) + bare * detail * own * blend(1.0, square, worn), faded = WEAR_FADING * wear;

    bool border = edges == FIXED && (min(x, y) == 0 || x == mapColumns - 1 || y == mapRows - 1);
    return vec3(border || fine < shore ? fine : max(height, blend(shore, fine, BEACH)), cover, faded);
}
