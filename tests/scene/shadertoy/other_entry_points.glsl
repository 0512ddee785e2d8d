// Entry points for sound, VR and other players are there, and never called.
void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }

vec2 mainSound(int samp, float time) { return vec2(sin(float(samp) / iSampleRate)); }

void mainVR(out vec4 color, in vec2 p, in vec3 origin, in vec3 way) { color = vec4(1, 0, 0, 1); }

void mainImage(inout vec4 color, const in vec2) {
    st_assert(true);
    gl_FragDepth = 0.;
    switch (int(gl_FragCoord.w)) {
    case 0: break;
    default: float g; color.g = g + float(iGlobalTime == iTime);
    }
}
