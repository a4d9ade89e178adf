#include "gltf_file.hpp"

#include <algorithm>
#include <cstring>

#include "fail.hpp"
#include "mesh.hpp"

namespace gobo::mesh {
namespace {

void check_whole(std::string_view text) {
    std::uint32_t length = 0;
    if (text.size() >= 12) std::memcpy(&length, &text[8], sizeof length);
    if (text.size() < 20 || length > text.size())
        fail("it is cut off after {} bytes; copy or export it again", text.size());
    if (!text.starts_with("glTF")) fail("it is not a GLB file");
}

}  // namespace

void refuse_extension(std::string_view name) {
    fail("it needs {}, {}that Gobo does not read; export it without", name,
         name.find("compression") != std::string_view::npos || name.ends_with("basisu") ? "a compression "
                                                                                        : "an extension ");
}

/// Every file is said to exist, and `read` tells why one does not.
template <class Callbacks>
static Callbacks file_callbacks(tinygltf::ReadWholeFileFunction read, void* files) {
    Callbacks callbacks{};
    callbacks.FileExists = [](const std::string&, void*) { return true; };
    callbacks.ExpandFilePath = [](const std::string& name, void*) { return name; };
    callbacks.ReadWholeFile = std::move(read);
    callbacks.WriteWholeFile = [](std::string*, const std::string&, const Bytes&, void*) { return false; };
    // From tinygltf 2.8.8, for a limit that the host keeps itself.
    if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
        callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
            *size = 0;
            return true;
        };
    }
    callbacks.user_data = files;
    return callbacks;
}

std::span<const std::uint8_t> bytes_of(const tinygltf::Model& model, int index) {
    const tinygltf::BufferView& view = item(model.bufferViews, index, "a buffer view");
    const Bytes& buffer = item(model.buffers, view.buffer, "a buffer").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset)
        fail("it is cut off: a view runs past the end of its buffer");
    return std::span(buffer).subspan(view.byteOffset, view.byteLength);
}

std::shared_ptr<const tinygltf::Model> parse_gltf(const Bytes& bytes, const std::string& path, Host& host) {
    struct Files {
        Host& host;
        const std::string& path;
    } files{host, path};
    const auto read = [](Bytes* to, std::string* error, const std::string& name, void* held) {
        const Files& from = *static_cast<Files*>(held);
        try {
            *to = from.host.asset(find_named_file(from.path, name));
            return true;
        } catch (const Error& failure) {
            *error = failure.what();
            return false;
        }
    };
    tinygltf::TinyGLTF reader;
    reader.SetFsCallbacks(file_callbacks<tinygltf::FsCallbacks>(read, &files));
    reader.SetImageLoader(
        [](tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* data,
           int size, void*) {
            // The reader has not checked that a view lies within its buffer.
            if (image->bufferView < 0) image->image.assign(data, data + size);
            return true;
        },
        nullptr);

    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const std::size_t first = text.find_first_not_of("\xef\xbb\xbf \t\r\n");
    const bool binary = first == std::string_view::npos || text[first] != '{';
    if (binary) check_whole(text);
    auto model = std::make_shared<tinygltf::Model>();
    std::string error;
    std::string warning;
    const auto size = static_cast<unsigned>(bytes.size());
    bool read_well = false;
    try {
        read_well = binary
                        ? reader.LoadBinaryFromMemory(model.get(), &error, &warning, bytes.data(), size)
                        : reader.LoadASCIIFromString(model.get(), &error, &warning, &text.front(), size, "");
    } catch (const std::logic_error& failure) {
        error = failure.what();
    }
    for (const std::string& name : model->extensionsRequired) {
        if (name != "KHR_mesh_quantization" && name != "KHR_texture_transform" &&
            !name.starts_with("EXT_texture") && !name.starts_with("KHR_materials") &&
            !name.starts_with("KHR_lights"))
            refuse_extension(name);
    }
    if (read_well) return model;
    std::ranges::replace(error, '\n', ' ');
    error.erase(error.find_last_not_of(' ') + 1);
    if (error.starts_with("File read error"))
        fail("a file that it needs is missing:{}", error.substr(error.find(':') + 1));
    const bool cut = error.find("end of input") != std::string::npos ||
                     error.find("missing closing") != std::string::npos ||
                     error.find("size mismatch") != std::string::npos;
    fail("it is {}: {}", cut ? "cut off" : "not a whole glTF 2 file", error.substr(0, 300));
}

}  // namespace gobo::mesh
