// The model over what is behind it.
#if VERTEX
uniform vec4 bounds;

void main() {
    gl_Position = vec4(mix(bounds.xy, bounds.zw, quad_corner()) * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D figure, backdrop;
uniform vec4 background;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if BACKDROP
    vec4 behind = texelFetch(backdrop, pixel, 0);
#else
    vec4 behind = background;
#endif
    vec4 front = texelFetch(figure, pixel, 0);
    float showing = behind.a * (1.0 - front.a);
    float alpha = front.a + showing;
    result = front.a > 0.0 ? vec4((front.rgb + behind.rgb * showing) / alpha, alpha) : behind;
}
#endif
