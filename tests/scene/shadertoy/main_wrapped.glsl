// A macro slips a supersampling mainImage in front of the author's own.
#define mainImage one_sample(out vec4, vec2);                       \
    void mainImage(out vec4 color, vec2 p) {                        \
        vec4 sample;                                                \
        for (int k; k < 4; k++) one_sample(sample, p), color += sample; \
    }                                                               \
    void one_sample

void mainImage(out vec4 color, vec2 p) { color.g += .25; }
