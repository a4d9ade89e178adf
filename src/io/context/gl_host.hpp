#pragma once

#include "basic_host.hpp"

namespace gobo {

class HeadlessGl;

/// A host with files, and with OpenGL, which is loaded only when an effect asks for it.
class GlHost : public BasicHost {
public:
    GlHost();
    ~GlHost() override;

    gl::Context& gl() override;

private:
    std::unique_ptr<HeadlessGl> gl_;
};

}  // namespace gobo
