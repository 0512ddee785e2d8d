#version 450
// As whole_scene.vert, for a device with Device::flat_uniforms.
layout(binding = 0, std140) uniform First { uvec4 first[30]; };
layout(location = 0) flat out uvec4 copies[30];
layout(location = 30) noperspective out vec2 place;

void main() {
    copies = first;
    place = vec2(gl_VertexID == 1 ? 2 : 0, gl_VertexID == 2 ? 2 : 0);
    gl_Position = vec4(2. * place - 1., 0, 1);
}
