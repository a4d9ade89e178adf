#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "gl_objects.hpp"
#include "gobo/error.hpp"

namespace gobo::gl {

/// The driver has refused a program. The message is its log.
class BuildError : public Error {
public:
    enum class Step { vertex, fragment, link };

    BuildError(Step failed, const std::string& log) : Error(log), step(failed) {}

    Step step;
};

/// Programs of a vertex and a fragment shader. Each is built once for as long as anyone holds it.
class ProgramCache {
public:
    /// For any thread whose context shares this one's objects.
    std::shared_ptr<const Handle> build(const std::string& vertex, const std::string& fragment);

private:
    std::mutex mutex_;
    std::map<std::string, std::weak_ptr<const Handle>> programs_;
};

}  // namespace gobo::gl
