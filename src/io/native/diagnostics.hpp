#pragma once

#include <functional>
#include <string>
#include <vector>

namespace gobo {

struct Finding {
    std::string topic;
    bool fine = true;
    /// What was found or, if it is not fine, what is lacking and how to fix that.
    std::string text;
};

/// `check` gives what it has found, or throws what is lacking.
Finding finding_of(const std::string& topic, const std::function<std::string()>& check);

/// Tries all that Gobo can use on this machine, without starting a camera.
std::vector<Finding> check_machine();

/// Renders each built-in effect, on the GPU where it can, and compares that with its expected picture. Each
/// is reported at once, since a driver may crash on the next.
void check_effects(const std::function<void(const Finding&)>& report);

/// The text of expected_pictures.txt, from this machine.
std::string expected_pictures();

}  // namespace gobo
