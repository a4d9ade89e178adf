#include "gltf_accessor.hpp"

#include <algorithm>
#include <cstring>

namespace gobo::mesh {

Accessor::Accessor(const tinygltf::Model& model, int index, int components) {
    const tinygltf::Accessor& about = item(model.accessors, index, "an accessor");
    count_ = about.count;
    normalized_ = about.normalized;
    const int width = tinygltf::GetNumComponentsInType(about.type);
    if (width < components || width > std::max(components, components == 3 ? 4 : 0))
        fail("accessor {} is of the wrong type", index);
    const auto run = [&](int view, std::size_t offset, int type, int numbers, std::size_t count) {
        const auto bytes = bytes_of(model, view);
        const int size = tinygltf::GetComponentSizeInBytes(type);
        if (size <= 0 || size > 4) fail("accessor {} is of the wrong type", index);
        const std::size_t element = static_cast<std::size_t>(size) * numbers;
        const std::size_t stride = std::max(model.bufferViews[view].byteStride, element);
        if (count > bytes.size() || offset > bytes.size() ||
            (count > 0 && offset + std::uint64_t{count - 1} * stride + element > bytes.size()))
            fail("it is cut off: accessor {} runs past the end of its data", index);
        return Run{bytes.subspan(offset), stride, type};
    };
    if (about.bufferView >= 0)
        dense_ = run(about.bufferView, about.byteOffset, about.componentType, width, count_);
    if (count_ > 3 * max_triangles) Mesh().check_room_for(count_ / 3 + 1);
    if (!about.sparse.isSparse) return;
    const auto& sparse = about.sparse;
    const Run indices = run(sparse.indices.bufferView, sparse.indices.byteOffset,
                            sparse.indices.componentType, 1, sparse.count);
    sparse_ =
        run(sparse.values.bufferView, sparse.values.byteOffset, about.componentType, width, sparse.count);
    for (int i = 0; i < sparse.count; ++i) {
        if (const double at = indices.at(i, 0, false); at >= 0 && at < static_cast<double>(count_))
            replaced_[static_cast<std::size_t>(at)] = i;
    }
}

double Accessor::at(std::size_t index, int component) const {
    if (const auto found = replaced_.find(index); found != replaced_.end())
        return sparse_.at(found->second, component, normalized_);
    return dense_ ? dense_->at(index, component, normalized_) : 0;
}

double Accessor::Run::at(std::size_t index, int component, bool normalized) const {
    const auto read = [&]<class T>(T number) {
        std::memcpy(&number, &bytes[index * stride + component * sizeof number], sizeof number);
        return std::is_integral_v<T> && normalized
                   ? std::max(-1.0, number / double{std::numeric_limits<T>::max()})
                   : number;
    };
    switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return read(std::int8_t());
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read(std::uint8_t());
        case TINYGLTF_COMPONENT_TYPE_SHORT: return read(std::int16_t());
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read(std::uint16_t());
        case TINYGLTF_COMPONENT_TYPE_FLOAT: return read(float());
        default: return read(std::uint32_t());
    }
}

}  // namespace gobo::mesh
