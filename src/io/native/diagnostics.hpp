#pragma once

#include <string>
#include <vector>

namespace gobo {

struct Finding {
    std::string topic;
    bool fine = true;
    /// What was found or, if it is not fine, what is lacking and how to fix that.
    std::string text;
};

/// Tries all that Gobo can use on this machine, without starting a camera.
std::vector<Finding> check_machine();

}  // namespace gobo
