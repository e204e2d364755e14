layout(binding = 0) uniform sampler2D lit;

in vec2 place;
in float side;
in float aboveBed;
out vec4 colour;

void main() {
    vec3 ground = texture(lit, place).rgb;
    vec3 cut = aboveBed > 0.0 ? mix(vec3(0.09, 0.21, 0.31), vec3(0.04, 0.10, 0.18), side) : mix(vec3(0.27, 0.25, 0.23), vec3(0.15, 0.145, 0.145), side);
    colour = vec4(side > 0.0 ? cut : ground, 1.0);
}
