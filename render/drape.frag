layout(binding = 0) uniform sampler2D lit;

in vec2 place;
in float side;
in float aboveBed;
out vec4 colour;

void main() {
    vec3 ground = texture(lit, place).rgb;
    vec3 cut = aboveBed > 0.0 ? mix(vec3(0.13, 0.30, 0.43), vec3(0.06, 0.14, 0.25), side) : mix(vec3(0.27, 0.25, 0.23), vec3(0.15, 0.145, 0.145), side);
    colour = vec4(side > 0.0 ? cut : ground, 1.0);
}
