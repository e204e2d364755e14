// What the viewport's shaders share. Lengths are in scene space.

layout(binding = 0) uniform sampler2D lit;
layout(binding = 1) uniform sampler2D heights; // a texel for each vertex
layout(binding = 2) uniform sampler2D depths;  // of the water along the rim; one texel of 0 if all is dry
uniform vec3 eye, right, down, ahead, sun;
uniform vec3 haze, rock, water; // in linear light
uniform vec4 lens;              // focal length; near; far
uniform vec4 frame;             // magnification in x and y; the map's size in x and y
uniform vec4 level;             // z at 0 metres; z for each metre; z of the block's bottom
uniform vec4 air;               // the distance at which haze begins; its density; z of its base; one over its thickness

// placeOf is where a vertex lies on the map, from 0 to 1. The outer ones reach the very edge.
vec2 placeOf(ivec2 cell) {
    ivec2 size = textureSize(heights, 0);
    vec2 place = (vec2(cell) + 0.5) / vec2(size);
    return mix(place, round(place), equal(cell * (size - 1 - cell), ivec2(0)));
}

vec3 pointOf(ivec2 cell) {
    return vec3((placeOf(cell) - 0.5) * frame.zw, level.x + level.y * texelFetch(heights, cell, 0).r);
}

vec4 project(vec3 point) {
    vec3 offset = point - eye;
    float depth = dot(offset, ahead), near = lens.y, far = lens.z;
    vec2 seen = vec2(dot(offset, right), dot(offset, down)) * frame.xy;
    return vec4(seen * lens.x, ((far + near) * depth - 2.0 * far * near) / (far - near), depth);
}

// veil is the share of a point's light that haze replaces. Haze lies thickest in the valleys.
float veil(vec3 point) {
    float thickness = 0.45 + 0.55 * exp2(min((air.z - point.z) * air.w, 0.0));
    return 1.0 - exp2(-air.y * thickness * max(distance(point, eye) - air.x, 0.0));
}
