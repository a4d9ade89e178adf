// The corner and the size of what the viewport shows, in the units of `place`.
uniform vec4 part;

// From 0 to 1 over the picture, from its top left.
out vec2 place;

// One triangle that covers the viewport.
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    place = part.xy + corner * part.zw;
    gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
}
