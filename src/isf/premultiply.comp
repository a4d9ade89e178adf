layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0, rgba8) readonly uniform image2D picture;
layout(binding = 1, rgba32f) writeonly uniform image2D result;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 color = imageLoad(picture, at);
    imageStore(result, at, vec4(color.rgb * color.a, color.a));
}
