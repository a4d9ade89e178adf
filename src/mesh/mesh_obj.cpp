#include <tiny_obj_loader.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <sstream>

#include "fail.hpp"
#include "mesh.hpp"
#include "text.hpp"

namespace gobo::mesh {
namespace {

/// Stands for a space in a name, since the reader would end the name there.
constexpr char glue = '\x1f';

std::string unglued(std::string name) {
    std::ranges::replace(name, glue, ' ');
    return name;
}

std::istringstream stream_of(const Bytes& bytes) {
    std::string text(bytes.begin(), bytes.end());
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) fail("it is UTF-16; save it as UTF-8");
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    for (const std::string_view key : {"mtllib ", "usemtl ", "newmtl "}) {
        for (std::size_t at = text.find(key), end = 0; at != std::string::npos; at = text.find(key, end)) {
            end = std::min(text.find_first_of("\r\n", at), text.size());
            const std::size_t last = text.find_last_not_of(" \t", end - 1);
            for (std::size_t i = text.find_first_not_of(' ', at + key.size()); i < last; ++i) {
                // A library's line may name several.
                if (text[i] == ' ' && lower_case(text.substr(i - 4, 4)) != ".mtl") text[i] = glue;
            }
        }
    }
    return std::istringstream(text);
}

class Library final : public tinyobj::MaterialReader {
public:
    Library(const std::string& path, Host& host) : path_(path), host_(host) {}

    // An OBJ is often passed on without its library, and is still of use.
    bool operator()(const std::string& name, std::vector<tinyobj::material_t>* materials,
                    std::map<std::string, int>* numbers, std::string* warning, std::string* error) override
        try {
        const std::string file = find_named_file(path_, unglued(name));
        std::istringstream text = stream_of(host_.asset(file));
        tinyobj::LoadMtl(numbers, materials, &text, warning, error);
        path_ = file;
        return true;
    } catch (const Error& failure) {
        host_.warn(fmt::format("'{}' is drawn without its materials: {}", path_, failure.what()));
        return false;
    }

    Material convert(const tinyobj::material_t& given) const {
        const auto picture = [&](const std::string& name, const tinyobj::texture_option_t& options) {
            if (name.empty()) return Picture();
            const vec2 scale(options.scale[0], options.scale[1]);
            const Wrap wrap = options.clamp ? Wrap::clamp : Wrap::repeat;
            // The file's v runs up.
            return Picture{
                name,
                [&host = host_, file = find_named_file(path_, name)] { return host.asset(file); },
                {scale.x, 0, 0, scale.y, options.origin_offset[0], 1 - scale.y - options.origin_offset[1]},
                {wrap, wrap}};
        };
        // Exporters write a grey beside a texture, and do not mean it to be multiplied in.
        const vec3 color = given.diffuse_texname.empty()
                               ? vec3(given.diffuse[0], given.diffuse[1], given.diffuse[2])
                               : vec3(1);
        return {color == vec3() ? vec3(1) : color, picture(given.diffuse_texname, given.diffuse_texopt),
                given.normal_texname.empty() ? picture(given.bump_texname, given.bump_texopt)
                                             : picture(given.normal_texname, given.normal_texopt)};
    }

private:
    std::string path_;
    Host& host_;
};

template <int Count>
glm::vec<Count, float> element(const std::vector<float>& numbers, int index) {
    if (index < 0 || index >= std::ssize(numbers) / Count)
        fail("an index is out of range: {}, of {}", index + 1, numbers.size() / Count);
    glm::vec<Count, float> result{};
    for (int i = 0; i < Count; ++i) result[i] = numbers[index * Count + i];
    return result;
}

/// The reader would take 0,5 for 0, and say nothing of a face that ends early.
void check_text(std::string_view text) {
    std::size_t triangles = 0;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(
            0, std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
        text.remove_prefix(
            std::min(text.size(), line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1)));
        if (line.starts_with('v') && line.substr(0, line.find('#')).find(',') != std::string_view::npos)
            fail("line {} has a comma; export it with points as decimal marks", number);
        if (!line.starts_with("f ")) continue;
        int corners = 0;
        for (std::size_t i = 1; i < line.size() && line[i] != '#'; ++i)
            corners += line[i - 1] <= ' ' && line[i] > ' ';
        triangles += std::max(corners - 2, 0);
        Mesh().check_room_for(triangles);
        if (text.empty() && (line.ends_with('/') ||
                             (line.find('/') != std::string_view::npos &&
                              std::ranges::count(line, '/') % 3 != 0 && std::ranges::count(line, ' ') < 4))) {
            fail("it is cut off in line {}; copy or export it again", number);
        }
    }
}

}  // namespace

Mesh read_obj(const Bytes& bytes, const std::string& path, Host& host) {
    check_text({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    std::istringstream text = stream_of(bytes);
    Library library(path, host);
    tinyobj::attrib_t numbers;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> materials;
    std::string warning;
    std::string error;
    if (!tinyobj::LoadObj(&numbers, &shapes, &materials, &warning, &error, &text, &library, true, false))
        fail("it is damaged, or an index is out of range: {}", error.substr(0, error.find('\n')));
    if (warning.find("out of bounds") != std::string::npos ||
        warning.find("invalid vertex index") != std::string::npos)
        fail("an index is out of range: a face names a vertex that is not there");

    if (!materials.empty() && warning.find("not found in .mtl") != std::string::npos)
        host.warn(fmt::format("'{}' uses a material that is not in its library", path));

    Mesh mesh;
    // The vertices made from each position, chained, with the UV, normal and material that they had.
    std::vector<int> latest(numbers.vertices.size() / 3, -1);
    std::vector<std::pair<int, std::array<int, 3>>> made;
    const auto vertex_for = [&](tinyobj::index_t corner, int material) {
        const vec3 position = element<3>(numbers.vertices, corner.vertex_index);
        const std::array key{corner.texcoord_index, corner.normal_index, material};
        int& head = latest[corner.vertex_index];
        for (int i = head, tries = 0; i >= 0 && tries < 16; i = made[i].first, ++tries) {
            if (made[i].second == key) return i;
        }
        const bool has_uv = corner.texcoord_index != -1 && !numbers.texcoords.empty();
        mesh.lacks_uvs |= !has_uv;
        const vec2 uv = has_uv ? element<2>(numbers.texcoords, corner.texcoord_index) : vec2();
        mesh.vertices.push_back(
            {position,
             corner.normal_index == -1 ? vec3() : element<3>(numbers.normals, corner.normal_index),
             {uv.x, 1 - uv.y}});
        // Scanners put an sRGB colour after each position.
        if (numbers.colors.size() == numbers.vertices.size())
            mesh.vertices.back().color =
                pow(clamp(element<3>(numbers.colors, corner.vertex_index), 0.0F, 1.0F), vec3(2.2F));
        mesh.material_of.push_back(material);
        made.emplace_back(head, key);
        return head = static_cast<int>(made.size()) - 1;
    };
    std::map<int, int> used;
    for (const tinyobj::shape_t& shape : shapes) {
        mesh.check_room_for(shape.mesh.indices.size() / 3);
        for (std::size_t face = 0; face < shape.mesh.indices.size() / 3; ++face) {
            const int given = shape.mesh.material_ids.at(face);
            if (!used.contains(given))
                used[given] =
                    mesh.add_material(given < 0 ? Material() : library.convert(materials.at(given)));
            Triangle& triangle = mesh.triangles.emplace_back();
            for (int i = 0; i < 3; ++i)
                triangle[i] = vertex_for(shape.mesh.indices[3 * face + i], used[given]);
        }
    }
    return mesh;
}

}  // namespace gobo::mesh
