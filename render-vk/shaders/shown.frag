#version 450
layout(binding = 0) uniform sampler2D image;
// lavapipe takes its fast path only if the coordinates are picked out of a wider input.
layout(location = 0) in vec4 uv;
layout(location = 0) out vec4 color;

void main() {
    color = texture(image, uv.xy);
}
