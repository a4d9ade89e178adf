// Stands in for the OpenGL loader in a browser, where WebGL2's functions are linked directly.
#pragma once

#include <GLES3/gl3.h>

using GLADloadfunc = void (*)();

// WebGL2 has no timer queries of its own, so Timer begins none.
#define glEndQuery(target) static_cast<void>(0)
