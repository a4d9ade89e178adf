#pragma once

#include "chain_spec.hpp"
#include "gobo/gobo.h"

struct gobo_chain {  // NOLINT(readability-identifier-naming)
    gobo::ChainSpec spec;

    // What was last returned, and the text that it points to.
    gobo_info info{};
    gobo_parameter parameter{};
    std::string text;
    std::vector<const char*> choices;
};
