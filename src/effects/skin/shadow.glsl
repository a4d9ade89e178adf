// The depth of the surface that is nearest the lamp.
#if VERTEX
layout(location = 0) in vec3 position;
uniform mat4 to_lamp;

void main() {
    gl_Position = to_lamp * vec4(position, 1.0);
}
#else
void main() {}
#endif
