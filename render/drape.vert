// A vertex for each texel of the heights, and a ring around them that hangs down as the sides of the block.

layout(binding = 1) uniform sampler2D heights;
layout(binding = 2) uniform sampler2D depths; // of the water along the rim; one texel of 0 if all is dry
uniform vec3 eye, right, down, ahead;
uniform vec4 lens;  // focal length, or 0 for a parallel view; near; far
uniform vec4 frame; // magnification in x and y; the map's size in x and y
uniform vec4 level; // z at 0 metres; z for each metre; z of the block's bottom

out vec2 place;
out float side;
out float aboveBed; // on the sides, positive where they cut through water

void main() {
    ivec2 size = textureSize(heights, 0);
    ivec2 ringed = ivec2(gl_VertexID % (size.x + 2), gl_VertexID / (size.x + 2)) - 1;
    ivec2 cell = clamp(ringed, ivec2(0), size - 1);
    place = (vec2(cell) + 0.5) / vec2(size);
    place = mix(place, round(place), equal(cell * (size - 1 - cell), ivec2(0)));
    side = ringed == cell ? 0.0 : ringed.x == cell.x ? 1.0 : 0.7;

    float top = level.x + level.y * texelFetch(heights, cell, 0).r, z = side > 0.0 ? level.z : top;
    aboveBed = z - top + level.y * texelFetch(depths, min(cell, textureSize(depths, 0) - 1), 0).r;
    vec3 offset = vec3((place - 0.5) * frame.zw, z) - eye;
    vec2 seen = vec2(dot(offset, right), dot(offset, down)) * frame.xy;
    float depth = dot(offset, ahead), near = lens.y, far = lens.z;
    gl_Position = lens.x == 0.0
        ? vec4(seen, side, 1.0)
        : vec4(seen * lens.x, ((far + near) * depth - 2.0 * far * near) / (far - near), depth);
}
