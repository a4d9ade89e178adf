/* Gobo's C API. A chain says which effects run, with which values. A renderer runs one on your frames.
 *
 *     gobo_chain* chain = gobo_chain_create();
 *     gobo_chain_append(chain, "ascii");
 *     gobo_chain_set_number(chain, 0, "cell", 12);
 *     gobo_renderer* renderer = gobo_renderer_create(NULL);
 *     gobo_renderer_load(renderer, chain);
 *     gobo_renderer_render(renderer, &input, &output, seconds);
 *
 * Errors     A call that fails returns a status other than GOBO_OK, or NULL, and leaves its chain or renderer
 *            as it was. gobo_last_error() then says why. No C++ exception leaves the library.
 * Threads    Chains and renderers are independent. Any thread may use one, but only one thread at a time.
 * OpenGL     It is loaded when an effect first needs it, and runs on a thread of the renderer's own. Your
 *            context and its state are not touched.
 * Text       It is UTF-8, paths too, on every system.
 * Versions   A struct that you fill begins with `version`, which its _default function sets. Later versions
 *            only add functions, values and fields at a struct's end. */
#ifndef GOBO_GOBO_H
#define GOBO_GOBO_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOBO_API_VERSION 1

typedef enum gobo_status {
    GOBO_OK = 0,
    GOBO_ERROR_USAGE = 1, /* The request is wrong: an unknown name, or a value out of range. */
    GOBO_ERROR_FAILED = 2 /* It could not be met: a file is missing, or a shader does not compile. */
} gobo_status;

/* The newest API version that this library has. */
unsigned gobo_api_version(void);
/* The release, such as "0.1.0". */
const char* gobo_version(void);
/* The message of the last call that failed on this thread. It is valid until the next one does. */
const char* gobo_last_error(void);

/* ---- Effects and presets */

typedef struct gobo_info {
    const char* name;
    const char* description;
} gobo_info;

/* The built-in ones, from 0. Past the last, they give NULL. */
const gobo_info* gobo_builtin_effect(size_t index);
const gobo_info* gobo_builtin_preset(size_t index);

/* ---- Chains */

typedef struct gobo_chain gobo_chain;

typedef enum gobo_type {
    GOBO_TYPE_BOOL,
    GOBO_TYPE_INT,
    GOBO_TYPE_FLOAT,
    GOBO_TYPE_CHOICE,
    GOBO_TYPE_COLOR,
    GOBO_TYPE_TEXT,
    GOBO_TYPE_FILE,
    GOBO_TYPE_POINT,
    GOBO_TYPE_EVENT
} gobo_type;

typedef struct gobo_parameter {
    const char* name;
    const char* label; /* For a control. */
    const char* help;
    const char* unit;
    gobo_type type;
    double min; /* Of an int or a float. */
    double max;
    /* NULL ends them. For text and files, they are names that it takes beside any others. */
    const char* const* choices;
    int is_continuous; /* It can change on every frame at no cost. */
    int is_of_layer;   /* Every effect has it: mix, blend, mask and the mask's settings. */
    int is_modulated;
    const char* text; /* The present setting, as gobo_chain_set_text() takes it. */
    /* The same as numbers, with a modulator at rest: one number or choice, x and y, or R, G, B and A. */
    double value[4];
} gobo_parameter;

/* An empty chain, which passes frames through. */
gobo_chain* gobo_chain_create(void);
void gobo_chain_destroy(gobo_chain* chain);

/* Adds an effect, or all the effects of a preset. `name` is that of a built-in effect, a built-in preset or
 * an installed shader, or the path of a shader or a .toml preset. Such a file is read now. */
gobo_status gobo_chain_append(gobo_chain* chain, const char* name);

/* These count from 0, and give NULL past the last. The result is valid until the next call on this chain. */
const gobo_info* gobo_chain_effect(gobo_chain* chain, size_t effect);
const gobo_parameter* gobo_chain_parameter(gobo_chain* chain, size_t effect, size_t index);

/* For a float, an int, which is rounded, a choice by its index, or a bool. 1 fires an event. */
gobo_status gobo_chain_set_number(gobo_chain* chain, size_t effect, const char* name, double value);
gobo_status gobo_chain_set_color(gobo_chain* chain, size_t effect, const char* name, uint8_t red,
                                 uint8_t green, uint8_t blue, uint8_t alpha);
/* From 0 to 1, from the top left. */
gobo_status gobo_chain_set_point(gobo_chain* chain, size_t effect, const char* name, double x, double y);
/* For any parameter, as on the command line: "mono", "ff8800", or a modulator such as "8..24:bass". */
gobo_status gobo_chain_set_text(gobo_chain* chain, size_t effect, const char* name, const char* text);
gobo_status gobo_chain_enable(gobo_chain* chain, size_t effect, int enabled);

/* ---- Images */

/* All have 8 bits a sample. The RGB names give the order of the bytes. Alpha is straight, and X is ignored
 * when it is read, and written as 255. */
typedef enum gobo_format {
    GOBO_FORMAT_RGBA,
    GOBO_FORMAT_BGRA,
    GOBO_FORMAT_RGBX,
    GOBO_FORMAT_BGRX,
    GOBO_FORMAT_I420, /* These three have planes of Y, Cb and Cr. */
    GOBO_FORMAT_I422,
    GOBO_FORMAT_I444,
    GOBO_FORMAT_NV12, /* A plane of Y, and one of Cb and Cr in turn. */
    GOBO_FORMAT_YUYV,
    GOBO_FORMAT_UYVY
} gobo_format;

typedef enum gobo_matrix { GOBO_MATRIX_BT601, GOBO_MATRIX_BT709, GOBO_MATRIX_BT2020 } gobo_matrix;

/* A view of memory that you own. */
typedef struct gobo_image {
    unsigned version;
    gobo_format format; /* RGBA by default. */
    int width;          /* At most 16,384 a side, and 135 megapixels. Odd sizes round chroma up. */
    int height;
    void* planes[3];      /* The top row of each. A later plane that is NULL follows the one before it. */
    ptrdiff_t strides[3]; /* Bytes from a row to the one below it, which may be negative. 0 is no padding. */
    gobo_matrix matrix;   /* These two are for YUV: by default BT.709, in limited range. */
    int is_full_range;
} gobo_image;

void gobo_image_default(gobo_image* image, unsigned version);

/* ---- Renderers */

typedef struct gobo_renderer gobo_renderer;

typedef struct gobo_options {
    unsigned version;
    int threads;   /* From 1, the default, to 256. The result does not depend on it. */
    uint64_t seed; /* For noise. */
    /* Is told of faults that do not stop a render, during a call but maybe on another thread. */
    void (*warn)(void* user, const char* message);
    void* user;
} gobo_options;

void gobo_options_default(gobo_options* options, unsigned version);

/* `options` may be NULL. The renderer refuses frames until a chain is loaded. */
gobo_renderer* gobo_renderer_create(const gobo_options* options);
void gobo_renderer_destroy(gobo_renderer* renderer);

/* Copies the chain, for the next frame on, and fires its events once. It does only what has changed, so load
 * the same chain again after each change to it. If it fails, the last good chain goes on. */
gobo_status gobo_renderer_load(gobo_renderer* renderer, gobo_chain* chain);

/* Renders the frame that belongs at `seconds`. The two images have one size and any formats, and may be the
 * same memory. An output with no alpha gets the result over black. If the render fails, the output is black,
 * so that it never shows the bare input. */
gobo_status gobo_renderer_render(gobo_renderer* renderer, const gobo_image* input, const gobo_image* output,
                                 double seconds);

/* 1 if the result for such an input may be transparent, and otherwise 0. It reads no pixels. */
int gobo_renderer_makes_alpha(gobo_renderer* renderer, const gobo_image* input);

/* Forgets earlier frames. Call it after a seek. */
gobo_status gobo_renderer_reset(gobo_renderer* renderer);

/* How much of the whole chain's result covers the input: from 0 to 1, the default. */
gobo_status gobo_renderer_set_mix(gobo_renderer* renderer, double mix);

/* Copies an image, which effects and masks take as "@" and `name`. Give the first before a chain names it. */
gobo_status gobo_renderer_set_input(gobo_renderer* renderer, const char* name, const gobo_image* image);

/* The mouse, for shaders that follow it: from 0 to 1, from the top left. */
gobo_status gobo_renderer_set_pointer(gobo_renderer* renderer, double x, double y, int is_pressed);

/* For modulators that count beats: from 20 to 400, and 120 at first. */
gobo_status gobo_renderer_set_tempo(gobo_renderer* renderer, double bpm);

/* For modulators that follow a controller: `source` is "cc:21", "note:36" or "osc:/any/address", and `value`
 * is from 0 to 1. */
gobo_status gobo_renderer_set_control(gobo_renderer* renderer, const char* source, double value);

/* The sound that leads up to the next frame: `frames` samples for each channel, interleaved, from -1 to 1.
 * Alone of these calls, an audio thread may make it while another thread uses the renderer. */
gobo_status gobo_renderer_add_audio(gobo_renderer* renderer, const float* samples, size_t frames,
                                    int channels, int sample_rate);

/* ---- Scattering */

/* In the map's pixels from its top left, so that the first pixel's middle is (0.5, 0.5). */
typedef struct gobo_point {
    float x;
    float y;
} gobo_point;

typedef struct gobo_scatter_options {
    unsigned version;
    const char* kernel;  /* A dither kernel's name or weights: "floyd-steinberg" by default. */
    double noise;        /* From 0 to 1: breaks up the kernel's regular patterns. */
    double jitter;       /* From 0 to 1: the share of its cell over which a point may lie. */
    double min_distance; /* In pixels. */
    uint64_t seed;
} gobo_scatter_options;

void gobo_scatter_options_default(gobo_scatter_options* options, unsigned version);

/* Writes exactly `count` evenly spread points, whose density follows the map: a byte for each pixel, with no
 * points where it is 0. A `stride` of 0 is no padding, and `options` may be NULL. */
gobo_status gobo_scatter(const uint8_t* map, int width, int height, ptrdiff_t stride,
                         const gobo_scatter_options* options, gobo_point* points, int count);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
