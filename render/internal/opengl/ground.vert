out vec4 seen; // the place on the map; the haze; how well water mirrors the sky

void main() {
    int columns = textureSize(heights, 0).x;
    ivec2 cell = ivec2(gl_VertexID % columns, gl_VertexID / columns);
    vec3 point = pointOf(cell), ray = normalize(point - eye);
    float grazing = 1.0 - abs(ray.z), glare = max(dot(vec3(ray.xy, -ray.z), sun), 0.0);
    seen = vec4(placeOf(cell), veil(point), 0.7 * pow(grazing, 5.0) + 0.3 * pow(glare, 24.0));
    gl_Position = project(point);
}
