layout(std430, binding = 2) buffer Bedrock { int bedrock[]; };
layout(std430, binding = 3) buffer Accounted { int accounted[]; };
layout(std430, binding = 4) buffer Runoff { uint runoff[]; };
layout(std430, binding = 5) buffer Flow { float flow[]; };

void invocation(int x, int y) {
    int cell = index(x, y), rock = bedrock[cell];
    if (rock != HELD) {
        bedrock[cell] = min(rock + risen, heights[cell]);
        if (risen != 0) accounted[cell] += risen;
    }
    if (runoffUnit == 0.0) return;
    precise float sum = flow[cell] + float(runoff[cell]) * runoffUnit;
    flow[cell] = sum;
    runoff[cell] = 0u;
}
