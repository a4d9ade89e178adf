/*{
    "ISFVSN": "2",
    "DESCRIPTION": "The negative",
    "CATEGORIES": ["Color"],
    "GOBO_KEEPS_ALPHA": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "amount", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "How far toward the negative"}
    ]
}*/

void main() {
    vec4 color = texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0);
    gl_FragColor = vec4(mix(color.rgb, 1.0 - color.rgb, amount), color.a);
}
