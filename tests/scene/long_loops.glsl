// Runs past the number of turns at which llvmpipe ends all the loops of a block of pixels.
void mainImage(out vec4 color, in vec2 p) {
    float turns = 0.;
    for (int i = 0; i < 400; i++)
        for (int j = 0; j < 150 + int(p.x * p.y * 7.) % 60; j++) turns++;
    color += fract(turns / 255.);
}
