#pragma once

#include <mutex>

#include "basic_host.hpp"

namespace gobo {

class HeadlessGl;

/// A host with files, and with OpenGL, which is loaded only when an effect asks for it.
class GlHost : public BasicHost {
public:
    GlHost();
    ~GlHost() override;

    gl::Context& gl() override;
    void cancel_drawing() override;

private:
    std::mutex mutex_;
    std::unique_ptr<HeadlessGl> gl_;
};

}  // namespace gobo
