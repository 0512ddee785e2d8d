#version 450
// As whole_scene.vert, for a device with Device::flat_uniforms.
layout(binding = 0, std140) uniform First { uvec4 first[30]; };
layout(location = 0) flat out uvec4 copies[30];

void main() {
    copies = first;
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
}
