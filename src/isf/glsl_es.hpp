#pragma once

#include "isf_document.hpp"

namespace gobo::isf {

struct EsCode {
    std::string code;
    /// Statements, which main() must begin with.
    std::string start;
};

/// Rewrites what desktop GLSL takes and WebGL2's refuses. Every line keeps its number.
///
/// - A global variable may have a first value that is not constant.
/// - A float input may be compared with a whole number.
EsCode for_glsl_es(const std::string& code, const Document& document);

}  // namespace gobo::isf
