layout(binding = 0) uniform sampler2D lit;

in vec2 place;
in float side;
out vec4 colour;

void main() {
    vec3 ground = texture(lit, place).rgb;
    colour = vec4(side > 0.0 ? mix(vec3(0.27, 0.25, 0.23), vec3(0.15, 0.145, 0.145), side) : ground, 1.0);
}
