precision highp float;
uniform highp sampler2D picture;
out vec4 result;

void main() {
    vec4 color = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    result = vec4(color.rgb * color.a, color.a);
}
