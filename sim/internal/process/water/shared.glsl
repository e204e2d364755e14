// The water's shaders are kernel.go for a device. "precise" keeps the driver from fusing or reordering, so the bits are
// the same.

struct Face {
    int moved, slid;
    float descent;
};

layout(std430, binding = 2) buffer Depths { float depths[]; };
layout(std430, binding = 3) buffer Loads { int loads[]; };
layout(std430, binding = 4) buffer Faces { Face faces[]; };
layout(std430, binding = 5) readonly buffer Discharges { float discharges[]; };

// Products of constants are written out, as a driver may round them otherwise than Go.
const float MAX_SLIDE = 0.125, GRAVITY = 9.81, MAX_FROUDE = 3.0;
const float MAX_DEPTH_RATIO = 32.0, FILM = 1e-6, TRICKLE = 1e-12, TRICKLE_SQUARED = 1e-24;

// Returns carrying and cover, as in kernel.go.
vec2 depthFactors(float depth) {
    precise float ratio = min(depth * perShelter, MAX_DEPTH_RATIO);
    precise float square = ratio * ratio;
    precise float cover = 1.0 + square * square;
    return vec2(min(ratio, 1.0), cover);
}

