// Here the inherited map is that of the lakes.
void invocation(int x, int y) {
    ivec2 from = source(x, y);
    int i = y * pitch + x;
    precise float freedom = inheritedAt(from.x, from.y) * number(FREE, i);
    put(FREE, i, freedom);
}
