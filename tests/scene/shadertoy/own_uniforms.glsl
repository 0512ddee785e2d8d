// A header that the author wrote for another player, or copied from Shadertoy's help.
#version 300 es
#extension GL_OES_standard_derivatives : enable
#pragma optimize(off)
#ifdef GL_ES
precision mediump float;
#endif
precision highp int;
uniform vec2 iResolution;
uniform highp float iTime, speed;
uniform float iChannelTime[4];
uniform float gain = 2.;
uniform sampler2D iChannel1, mine;
layout(location = 0) out vec4 fragColor;
in vec2 uv;

lowp float exact(mediump float x) { precision lowp float; return x + 4096.; };

void mainImage(out vec4 color, in vec2 p) {
    fragColor.g = float(iResolution == vec2(37, 21) && iTime > 0. && speed == 0. && gain == 2. &&
                        uv.x == iChannelTime[0] && exact(p.x) - 4096. == p.x &&
                        texture(mine, p) == texture(iChannel1, p));
    color = fragColor;
}
