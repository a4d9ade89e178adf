#pragma once

#include <memory>
#include <vector>

#include "gl_context.hpp"
#include "isf_document.hpp"

namespace gobo::isf {

/// One for each pass.
using Programs = std::vector<std::shared_ptr<const gl::Handle>>;

/// Throws the driver's first complaint, with the user's file and line.
Programs build_programs(const Document& document, gl::Context& context);

}  // namespace gobo::isf
