#include "pictures.hpp"

#include <algorithm>

#include "fail.hpp"
#include "mesh.hpp"
#include "text.hpp"

namespace gobo::web {

std::vector<Bytes> Pictures::list(const std::string& file, Host& host) {
    forget(file);
    std::vector<Bytes> found{host.asset(file)};
    const std::string name = lower_case(file);
    if (!name.ends_with(".glb") && !name.ends_with(".gltf")) return found;

    const Bytes bytes = std::move(found.front());
    found.clear();
    try {
        for (const mesh::Material& material : mesh::read_gltf(bytes, file, host).materials) {
            for (const mesh::Picture* picture : {&material.albedo, &material.normal}) {
                if (picture->name.empty()) continue;
                if (Bytes image = picture->read(); std::ranges::count(found, image) == 0)
                    found.push_back(std::move(image));
            }
        }
    } catch (const Error&) {
        // The effect that loads this mesh will say what is wrong with it.
        return found;
    }
    return found;
}

void Pictures::keep(const std::string& file, const Bytes& bytes, Frame picture) {
    by_file_[file].emplace_back(bytes, std::move(picture));
}

Frame Pictures::find(const Bytes& bytes) const {
    for (const auto& [file, pictures] : by_file_) {
        for (const auto& [encoded, picture] : pictures) {
            if (encoded == bytes) return picture;
        }
    }
    fail("it is not a picture that this browser can read; give a PNG, JPEG or WebP file");
}

}  // namespace gobo::web
