// A discarded pixel keeps its last colour, however deep the discard, and its neighbours'
// derivatives still work.
float leave(vec2 p) {
    if (int(p.x) % 2 == 0) discard; else return 1.;
}

void spin(vec2 p) {
    while (p.y > 10.) { discard; }
}

void mainImage(out vec4 color, in vec2 p) {
    color = vec4(0, 1, 0, 1);
    if (iFrame == 0) return;
    leave(p);
    bool sloped = dFdx(p.x) == 1.;
    spin(p);
    color.r = float(int(p.x) % 2 == 0 || p.y > 10. || !sloped);
}
