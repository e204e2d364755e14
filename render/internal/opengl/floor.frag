in float near;
out vec4 colour;

void main() {
    colour = vec4(0.0, 0.0, 0.0, 0.6 * near * near);
}
