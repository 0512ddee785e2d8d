#version 450
layout(location = 0) out vec4 uv;

// Two triangles. The scene's first row is its lowest, and the output's is its highest.
void main() {
    int corner = gl_VertexIndex < 3 ? gl_VertexIndex : 6 - gl_VertexIndex;
    uv = vec4(corner & 1, corner >> 1, 0, 0);
    gl_Position = vec4(uv.x * 2. - 1., 1. - uv.y * 2., 0, 1);
}
