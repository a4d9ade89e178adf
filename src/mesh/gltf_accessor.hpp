#pragma once

#include <unordered_map>

#include "gltf_file.hpp"

namespace gobo::mesh {

/// Numbers of any of glTF's types.
class Accessor {
public:
    /// Throws unless each element has at least `components`.
    Accessor(const tinygltf::Model& model, int index, int components);

    std::size_t count() const { return count_; }
    double at(std::size_t index, int component) const;
    glm::dvec3 triple(std::size_t index) const { return {at(index, 0), at(index, 1), at(index, 2)}; }

private:
    /// Elements in a buffer view.
    struct Run {
        double at(std::size_t index, int component, bool normalized) const;

        std::span<const std::uint8_t> bytes;
        std::size_t stride = 0;
        int type = 0;
    };

    std::size_t count_;
    bool normalized_;
    /// Without one, they are zeros.
    std::optional<Run> dense_;
    /// A sparse accessor's other elements, and the place of each by the index that it replaces.
    Run sparse_;
    std::unordered_map<std::size_t, std::size_t> replaced_;
};

}  // namespace gobo::mesh
