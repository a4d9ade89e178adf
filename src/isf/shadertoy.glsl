// Shadertoy's names, beside the channels.
uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform vec3 iChannelResolution[4];
const float iSampleRate = 44100.0;
#define iGlobalTime iTime
#define iChannelTime vec4(TIME, 0.0, 0.0, 0.0)
