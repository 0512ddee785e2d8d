#version 450
layout(location = 0) out vec2 uv;

// A strip of four corners. The scene's first row is its lowest, and the output's is its highest.
void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(uv.x * 2. - 1., 1. - uv.y * 2., 0, 1);
}
