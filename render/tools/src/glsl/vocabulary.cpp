#include "glsl/vocabulary.hpp"

#include <algorithm>

namespace afterglow::render::glsl {

Names words_of(std::string_view text) {
    Names words;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find(' '), text.size());
        words.insert(text.substr(0, length));
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return words;
}

bool is_type(std::string_view word) {
    static const Names types =
        words_of("void bool int uint float vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 "
                 "bvec2 bvec3 bvec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 "
                 "mat4x2 mat4x3 mat4x4 sampler2D sampler3D samplerCube");
    return types.contains(word);
}

bool is_keyword(std::string_view word) {
    static const Names others =
        words_of("break case const continue default discard do else false for highp if in inout "
                 "layout lowp mediump out precision return struct switch true uniform varying "
                 "while");
    return is_type(word) || others.contains(word);
}

const Names& built_in_functions() {
    static const Names functions = words_of(
        "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log "
        "exp2 log2 sqrt inversesqrt abs sign floor trunc round roundEven ceil fract mod modf min "
        "max clamp mix step smoothstep isnan isinf floatBitsToInt floatBitsToUint intBitsToFloat "
        "uintBitsToFloat packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16 "
        "unpackHalf2x16 length distance dot cross normalize faceforward reflect refract "
        "matrixCompMult outerProduct transpose determinant inverse lessThan lessThanEqual "
        "greaterThan greaterThanEqual equal notEqual any all not textureSize texture textureProj "
        "textureLod textureOffset texelFetch texelFetchOffset textureProjOffset textureLodOffset "
        "textureProjLod textureProjLodOffset textureGrad textureGradOffset textureProjGrad "
        "textureProjGradOffset dFdx dFdy fwidth");
    return functions;
}

const Names& shadertoy_names() {
    static const Names names =
        words_of("iResolution iTime iTimeDelta iFrameRate iFrame iMouse iDate iSampleRate "
                 "iChannelTime iChannelResolution iChannel0 iChannel1 iChannel2 iChannel3 "
                 "iGlobalTime iGlobalDelta iGlobalFrame");
    return names;
}

bool is_swizzle(std::string_view word) {
    const auto only = [&](std::string_view letters) {
        return word.find_first_not_of(letters) == std::string_view::npos;
    };
    return word.size() <= 4 && (only("xyzw") || only("rgba") || only("stpq"));
}

bool is_assignment(std::string_view symbol) {
    return symbol.ends_with('=') && symbol != "==" && symbol != "!=" && symbol != "<=" &&
           symbol != ">=";
}

bool is_identifier(std::string_view text) {
    constexpr std::string_view letters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return !text.empty() && text[0] > '9' &&
           text.find_first_not_of(letters) == std::string_view::npos;
}

} // namespace afterglow::render::glsl
