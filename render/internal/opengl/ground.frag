in vec4 seen;
out vec4 colour;

void main() {
    vec4 ground = texture(lit, seen.xy);
    // Squares are near enough to linear light, and cheap.
    colour = vec4(sqrt(mix(ground.rgb * ground.rgb, haze, min(seen.z + ground.a * seen.w, 1.0))), 1.0);
}
