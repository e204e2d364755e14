layout(std430, binding = 2) readonly buffer Bedrock { int bedrock[]; };
layout(std430, binding = 3) readonly buffer Own { float own[]; }; // the wear or the flow
// Binding 4 has the inherited map, or the deposit if the wear is read.
layout(std430, binding = 5) buffer Planes { float planes[]; };

#include "masks.glsl"

const int HEIGHTS = 0, SEDIMENT = 1, WEAR = 2, DEPOSIT = 3, FLOW = 4, ERODIBILITY = 5;

void invocation(int x, int y) {
    int cell = index(x + inset, y + inset), at = plane + y * planeStride + x;
    bool held = bedrock[cell] == HELD;
    precise float value = held ? 0.0 : float(max(heights[cell] - bedrock[cell], 0)) * quantum;
    if (kind == HEIGHTS) value = held ? planes[at] : float(heights[cell]) * quantum + datum;
    if (kind == WEAR) value = held ? 0.0 : max(own[cell] - inherited[cell], 0.0);
    if (kind == DEPOSIT) value = max(value, inheritedAt(x + inset, y + inset));
    if (kind == FLOW) value = flowTurns == 0 ? inheritedAt(x + inset, y + inset) : held ? 0.0 : own[cell] * perFlowTurn;
    if (kind == ERODIBILITY) value = masks == 0 ? 1.0 : maskErodibility(cell);
    planes[at] = value;
}
