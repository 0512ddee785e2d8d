void mainImage(out vec4 color, in vec2 fragCoord) {
    color = vec4(0, 0, 0, 1);
}
