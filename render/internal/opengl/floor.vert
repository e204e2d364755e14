// The block's shadow: a strip around its foot, with a fan of seven spokes at each corner.

out float near; // 1 at the foot

void main() {
    int spoke = gl_VertexID / 2 % 28;
    float quarter = float(spoke / 7);
    float turn = radians(90.0) * (quarter + float(spoke % 7) / 6.0);
    float middle = radians(90.0) * (quarter + 0.5);
    vec2 corner = 0.5 * frame.zw * sign(vec2(sin(middle), cos(middle)));
    near = float(1 - gl_VertexID % 2);
    vec2 outward = 0.06 * vec2(sin(turn), cos(turn)) - 0.04 * sun.xy;
    gl_Position = project(vec3(corner + (1.0 - near) * outward, level.z));
}
