layout(std430, binding = 3) readonly buffer Bedrock { int bedrock[]; };
#include "masks.glsl"

void invocation(int x, int y) {
    ivec2 from = source(x + inset, y + inset);
    int i = (y + inset) * pitch + x + inset;
    precise float fall = number(SLOPE, i) * recip(max(number(NEARNESS, i), TINY)) -
        float(whole(HEIGHTS, i) - whole(BEDROCK, i));
    put(ERODIBILITY, i, erodibilityAt(index(from.x, from.y), whole(BEDROCK, i), fall));
}
