#version 450
layout(location = 0) in vec3 place;
layout(location = 1) in vec4 paint;
layout(location = 0) flat out vec4 face;

void main() {
    face = paint;
    gl_Position = vec4(place.xy, clamp(place.z, 0., 1.), 1);
}
