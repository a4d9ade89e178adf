// What every shader is given, in both stages.
//
// A shader's origin is the bottom left, and Gobo's textures have row 0 at the top. Turning pictures over
// would cost two passes, so all that depends on the way up is wrapped instead.
precision highp float;
precision highp int;
// AMD's Windows driver has refused this for a sampler.
#ifdef GL_ES
precision highp sampler2D;
#endif

uniform vec2 RENDERSIZE;
uniform float TIME;
uniform float TIMEDELTA;
uniform vec4 DATE;
uniform int FRAMEINDEX;
uniform int GOBO_SEED;
uniform float GOBO_CLOCK;
uniform float GOBO_LOOP;

// The nearest rate that runs whole cycles of this length in a loop, and at least one.
float GOBO_RATE(float rate, float cycle) {
    return GOBO_LOOP > 0.0 ? max(floor(rate * GOBO_LOOP / cycle + 0.5), 1.0) * cycle / GOBO_LOOP : rate;
}
float GOBO_ANGLE(float rate) { return GOBO_RATE(rate, 6.2831853) * GOBO_CLOCK; }

vec2 isf_size(sampler2D image) { return vec2(textureSize(image, 0)); }
vec2 isf_up(vec2 at) { return vec2(at.x, 1.0 - at.y); }
ivec2 isf_up(sampler2D image, ivec2 at, int level) { return ivec2(at.x, textureSize(image, level).y - 1 - at.y); }

#if ISF_MIPMAPS && !defined ISF_VERTEX
vec4 isf_sample(sampler2D image, vec2 at) { return texture(image, isf_up(at)); }
vec4 isf_sample(sampler2D image, vec2 at, float bias) { return texture(image, isf_up(at), bias); }
vec4 isf_sample(sampler2D image, vec2 at, vec2 across, vec2 up) { return textureGrad(image, isf_up(at), across, up); }
vec4 isf_level(sampler2D image, vec2 at, float level) { return textureLod(image, isf_up(at), level); }
vec4 isf_texel(sampler2D image, ivec2 at, int level) { return texelFetch(image, isf_up(image, at, level), level); }
#else
vec4 isf_sample(sampler2D image, vec2 at) { return textureLod(image, isf_up(at), 0.0); }
vec4 isf_sample(sampler2D image, vec2 at, float bias) { return isf_sample(image, at); }
vec4 isf_sample(sampler2D image, vec2 at, vec2 across, vec2 up) { return isf_sample(image, at); }
vec4 isf_level(sampler2D image, vec2 at, float level) { return isf_sample(image, at); }
vec4 isf_texel(sampler2D image, ivec2 at, int level) { return texelFetch(image, isf_up(image, at, 0), 0); }
#endif
vec4 isf_projected(sampler2D image, vec3 at) { return isf_sample(image, at.xy / at.z); }
vec4 isf_projected(sampler2D image, vec4 at) { return isf_sample(image, at.xy / at.w); }
vec4 isf_offset(sampler2D image, vec2 at, ivec2 by) { return isf_sample(image, at + vec2(by) / isf_size(image)); }
vec4 isf_offset(sampler2D image, vec2 at, float level, ivec2 by) { return isf_level(image, at + vec2(by) * exp2(floor(level)) / isf_size(image), level); }
vec4 isf_texel(sampler2D image, ivec2 at, int level, ivec2 by) { return isf_texel(image, at + by, level); }

// GLSL leaves a negative base open. Mesa gives NaN, where the GPUs that shaders are written on give a number.
#define ISF_POWER(T) T isf_power(T x, T y) { return pow(abs(x), y) * (1.0 + 2.0 * min(sign(x), 0.0) * (1.0 - abs(sign(mod(y, 2.0) - 1.0)))); }
ISF_POWER(float) ISF_POWER(vec2) ISF_POWER(vec3) ISF_POWER(vec4)

vec2 IMG_SIZE(sampler2D image) { return isf_size(image); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at) { return isf_sample(image, at); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at, float bias) { return isf_sample(image, at); }
vec4 IMG_PIXEL(sampler2D image, vec2 at) { return isf_sample(image, at / isf_size(image)); }
vec4 IMG_PIXEL(sampler2D image, vec2 at, float bias) { return IMG_PIXEL(image, at); }

#ifdef ISF_VERTEX
out vec2 isf_FragNormCoord;

void isf_vertShaderInit() {
    isf_FragNormCoord = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    gl_Position = vec4(2.0 * isf_FragNormCoord - 1.0, 0.0, 1.0);
}
#define vv_vertShaderInit isf_vertShaderInit
#define varying out
#else
in vec2 isf_FragNormCoord;
out vec4 isf_FragColor;
uniform bool isf_opaque;

vec4 isf_place() { return vec4(gl_FragCoord.x, RENDERSIZE.y - gl_FragCoord.y, gl_FragCoord.zw); }
float isf_slope(float value) { return -dFdy(value); }
vec2 isf_slope(vec2 value) { return -dFdy(value); }
vec3 isf_slope(vec3 value) { return -dFdy(value); }
vec4 isf_slope(vec4 value) { return -dFdy(value); }
#define gl_FragCoord isf_place()
#define gl_FragColor isf_FragColor
#define gl_FrontFacing (!gl_FrontFacing)
#define dFdy isf_slope
#define varying in
#endif

vec4 IMG_THIS_PIXEL(sampler2D image) { return isf_sample(image, isf_FragNormCoord); }
#define IMG_THIS_NORM_PIXEL IMG_THIS_PIXEL
#define vv_FragNormCoord isf_FragNormCoord

#define texture isf_sample
#define texture2D isf_sample
#define texture2DLod isf_level
#define texture2DLodEXT isf_level
#define texture2DRect IMG_PIXEL
#define textureLod isf_level
#define textureGrad isf_sample
#define textureProj isf_projected
#define textureOffset isf_offset
#define textureLodOffset isf_offset
#define texelFetch isf_texel
#define texelFetchOffset isf_texel
