// Shadertoy's names.
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform vec3 iChannelResolution[4];
const float iSampleRate = 44100.0;
// Where the code reads a cube map, this uniform is in use, and the host says so.
uniform float isf_cube;
vec4 isf_sample(sampler2D image, vec3 way) { return vec4(isf_cube); }
vec4 isf_sample(sampler2D image, vec3 way, float bias) { return vec4(isf_cube); }
vec4 isf_sample(sampler2D image, vec3 way, vec3 across, vec3 up) { return vec4(isf_cube); }
vec4 isf_level(sampler2D image, vec3 way, float level) { return vec4(isf_cube); }
#define iGlobalTime iTime
#define iChannelTime vec4(TIME, 0.0, 0.0, 0.0)
