// A switch may end in an empty statement, and a variable may take the name of a structure.
struct box { float size; };

int pick(int choice) {
    int picked = 0;
    switch (choice) { case 0: picked = 1; break; default:; }
    switch (choice) { case 1: picked += 2; case 2: {} }
    switch (choice) { case 3: return 4; }
    return picked;
}

void mainImage(out vec4 color, in vec2 p) {
    int one = int(sign(p.x));
    float box;
    color.g = float(pick(one - 1) == 1 && pick(one) == 2 && pick(one + 1) == 0 &&
                    pick(one + 2) == 4 && box == 0.);
}
