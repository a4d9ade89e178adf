#pragma once

#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gl_objects.hpp"
#include "gobo/error.hpp"

namespace gobo::gl {

/// Names that a shader sees as integer macros. They are for what sizes its arrays and loops; anything
/// else is a uniform, because each new set of values costs a compile.
using Constants = std::vector<std::pair<std::string_view, int>>;

/// The driver has refused a compute shader.
struct KernelError : Error {
    using Error::Error;
};

/// An OpenGL 4.3 compute shader, compiled once for each set of constants that it meets.
class Kernel {
public:
    /// The sources are joined in order, and must outlive this.
    Kernel(std::string name, std::initializer_list<std::string_view> sources);

    /// Makes this the current program. Call it before set() and dispatch().
    void use(const Constants& constants = {});

    void set(const char* uniform, int value) const;
    void set(const char* uniform, Size value) const;
    /// An ivec4, or an array of them.
    void set(const char* uniform, std::span<const Channels> values) const;
    void set(const char* uniform, const Channels& value) const { set(uniform, std::span(&value, 1)); }
    /// An array of int.
    void set(const char* uniform, std::span<const int> values) const;

    /// Runs enough work groups to cover `work`, each taking `tile` of it. Later commands see its writes.
    void dispatch(Size work, Size tile) const;

private:
    Handle compile(const Constants& constants) const;

    std::string name_;
    std::vector<std::string_view> sources_;
    std::map<Constants, Handle> programs_;
    GLuint current_ = 0;
};

}  // namespace gobo::gl
