// Channels with nothing bound are opaque black, whatever kind the shader takes them for.
vec4 sky(samplerCube cube, vec3 way) { return texture(cube, way) + textureLod(cube, way, 2.); }
vec4 blurred(sampler2D image, vec2 uv) { return texture(image, uv, 3.); }

void mainImage(out vec4 color, in vec2 p) {
    const vec4 BLACK = vec4(0, 0, 0, 1);
    vec2 uv = p / iResolution.xy;
    color.g = float(texture(iChannel1, uv) == BLACK && blurred(iChannel2, uv) == BLACK &&
                    sky(iChannel3, uv.xyy) == 2. * BLACK && texture2D(iChannel1, uv) == BLACK &&
                    textureGrad(iChannel1, uv, uv, uv) == BLACK &&
                    textureProj(iChannel1, vec3(uv, 1)) == BLACK &&
                    textureOffset(iChannel1, uv, ivec2(1)) == BLACK &&
                    textureOffset(iChannel1, uv, ivec2(1), 1.) == BLACK &&
                    textureProj(iChannel1, vec4(uv, 0, 1), 1.) == BLACK &&
                    textureProjOffset(iChannel1, vec3(uv, 1), ivec2(1)) == BLACK &&
                    textureProjOffset(iChannel1, vec4(uv, 0, 1), ivec2(1), 1.) == BLACK &&
                    texelFetch(iChannel0, ivec2(-1, 5000), 0) == vec4(0) &&
                    texelFetch(iChannel0, ivec2(p), 0).g == float(iFrame) &&
                    textureSize(iChannel0, 0) == ivec2(iResolution));
}
