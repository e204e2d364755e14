// A strip for each side of the block.

out float bed, hazy;
out vec2 below; // the surface, and the bed of any water
out float downward;
flat out float light;

void main() {
    const ivec2 normals[4] = ivec2[](ivec2(0, 1), ivec2(1, 0), ivec2(0, -1), ivec2(-1, 0));
    ivec2 normal = normals[gl_InstanceID], along = ivec2(normal.y, -normal.x), last = textureSize(heights, 0) - 1;
    ivec2 cell = clamp(max(normal - along, 0) * last + along * (gl_VertexID / 2), ivec2(0), last);
    vec3 top = pointOf(cell);

    downward = float(gl_VertexID % 2);
    vec3 point = downward > 0.0 ? vec3(top.xy, level.z) : top;
    below.x = top.z - point.z;
    below.y = below.x - level.y * texelFetch(depths, min(cell, textureSize(depths, 0) - 1), 0).r;
    light = max(dot(vec2(normal), sun.xy), 0.0) + 0.12 * float(abs(normal.y));
    bed = point.z + 0.003 * sin(9.0 * (point.x + point.y));
    hazy = 0.5 * veil(point);
    gl_Position = project(point);
}
