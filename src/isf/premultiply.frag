precision highp float;
uniform highp sampler2D picture;
// Leaves the colours as they are, except where a pixel is clear.
uniform bool only_clear;
out vec4 result;

void main() {
    vec4 color = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    result = vec4(color.rgb * (only_clear ? sign(color.a) : color.a), color.a);
}
