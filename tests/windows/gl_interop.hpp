#pragma once

/// Makes the program's wglGetProcAddress() find a WGL_NV_DX_interop that copies through memory.
void offer_gl_interop();
