#version 450
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 paint;
layout(push_constant) uniform Output { vec2 output_size; };
layout(location = 0) out vec4 uv;
layout(location = 1) out vec4 tint;

void main() {
    uv = vec4(corner.zw, 0, 0);
    tint = paint;
    gl_Position = vec4(corner.xy / output_size * 2. - 1., 0, 1);
}
