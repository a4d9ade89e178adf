/* Puts a look on a gradient, and writes it as a PAM picture.
 *
 *     cc gradient.c $(pkg-config --cflags --libs gobo) -o gradient
 *     ./gradient gameboy >gradient.pam */
#include <gobo/gobo.h>
#include <stdio.h>

enum { width = 640, height = 360 };
static uint8_t pixels[height][width][4];

int main(int argc, char** argv) {
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            pixels[y][x][0] = (uint8_t)(255 * x / width);
            pixels[y][x][1] = (uint8_t)(255 * y / height);
            pixels[y][x][2] = 128;
            pixels[y][x][3] = 255;
        }
    }
    gobo_image image;
    gobo_image_default(&image, GOBO_API_VERSION);
    image.width = width;
    image.height = height;
    image.planes[0] = pixels;

    gobo_chain* chain = gobo_chain_create();
    gobo_renderer* renderer = gobo_renderer_create(NULL);
    const int failed = gobo_chain_append(chain, argc > 1 ? argv[1] : "ascii") != GOBO_OK ||
                       gobo_renderer_load(renderer, chain) != GOBO_OK ||
                       gobo_renderer_render(renderer, &image, &image, 0) != GOBO_OK;
    if (failed) {
        fprintf(stderr, "%s\n", gobo_last_error());
    } else {
        printf("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", width, height);
        fwrite(pixels, 1, sizeof pixels, stdout);
    }
    gobo_renderer_destroy(renderer);
    gobo_chain_destroy(chain);
    return failed;
}
