in float bed; // a height that follows the strata
in float hazy;
in vec2 below;
in float downward;
flat in float light;
out vec4 colour;

void main() {
    vec3 waves = abs(fract(bed * vec3(23.0, 61.0, 163.0)) - 0.5) - 0.25;
    float bands = dot(waves, vec3(0.25, 0.3, 0.2));
    vec3 cut = rock * (1.0 + bands) * mix(0.55, 1.0, smoothstep(0.001, 0.004, below.y)) * (1.0 - 0.45 * downward);
    if (below.y < 0.0) {
        cut = water * (0.6 + 2.2 * exp2(-60.0 * below.x));
    }
    cut *= vec3(0.3, 0.33, 0.4) + light * vec3(1.0, 0.92, 0.8);
    colour = vec4(sqrt(mix(cut, haze, hazy)), 1.0);
}
