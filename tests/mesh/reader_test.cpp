#include <nlohmann/json.hpp>

#include "basic_host.hpp"
#include "checks.hpp"
#include "files.hpp"
#include "seam_rays.hpp"
#include "shapes.hpp"

namespace gobo::test {
namespace {

using namespace mesh;
using nlohmann::json;

constexpr std::string_view square = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";

template <class T>
std::string bytes_of(std::initializer_list<T> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(T)};
}

class Reader : public testing::Test {
protected:
    Mesh load(const std::string& name, const std::string& bytes) {
        Mesh mesh = read_mesh({bytes.begin(), bytes.end()}, folder / name, host);
        prepare(mesh, false);
        return mesh;
    }

    /// One triangle, in a node under a turned one, after a node that holds nothing.
    static json document() {
        return json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
            "nodes": [{}, {"rotation": [0, 0.70710678, 0, 0.70710678], "children": [2]}, {"mesh": 0, "scale": [1, -2, 1]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1}}],
            "textures": [{"source": 0}, {"source": 1}],
            "images": [{"bufferView": 3, "mimeType": "image/png"}, {"uri": "my%20bumps.png"}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                          {"bufferView": 1, "componentType": 5123, "normalized": true, "count": 3, "type": "VEC2"},
                          {"bufferView": 2, "componentType": 5121, "count": 3, "type": "SCALAR"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 12},
                            {"buffer": 0, "byteOffset": 48, "byteLength": 3}, {"buffer": 0, "byteOffset": 52, "byteLength": 4}],
            "buffers": [{"byteLength": 56}]})");
    }

    static std::string data(std::uint8_t last_index = 2) {
        return bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) +
               bytes_of<std::uint16_t>({0, 0, 65535, 0, 0, 65535}) +
               bytes_of<std::uint8_t>({0, 1, last_index, 0}) + "pict";
    }

    static std::string glb(const json& about, const std::string& binary = data()) {
        std::string text = about.dump();
        text.append(3 - (text.size() + 3) % 4, ' ');
        const auto word = [](std::size_t number) { return bytes_of({static_cast<std::uint32_t>(number)}); };
        return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" + text +
               word(binary.size()) + std::string("BIN\0", 4) + binary;
    }

    static std::string with(const char* pointer, const json& value) {
        json about = document();
        about[json::json_pointer(pointer)] = value;
        return glb(about);
    }

    TempDir folder;
    BasicHost host;
};

TEST_F(Reader, GltfAndGlbGiveTheirTransformsAndTextures) {
    json apart = document();
    apart["buffers"][0]["uri"] = "data.bin";
    write_file(folder / "data.bin", data());
    write_file(folder / "my bumps.png", "bumps");
    for (const Mesh& mesh :
         {load("a.GLB", glb(document())), load("a.gltf", "\xef\xbb\xbf" + apart.dump(2))}) {
        ASSERT_EQ(mesh.triangles.size(), 1);
        for (const Vertex& vertex : mesh.vertices) {
            EXPECT_LT(distance(vertex.position, vec3(0, 0.5 - vertex.uv.y, 0.25 - vertex.uv.x / 2)), 1e-6);
            EXPECT_LT(distance(vertex.normal, vec3(1, 0, 0)), 1e-6);
            EXPECT_LT(distance(vertex.tangent, vec4(0, 0, -1, 1)), 1e-6);
        }
        EXPECT_EQ(mesh.materials.at(0).albedo.read().size(), 4);
        EXPECT_EQ(mesh.materials.at(0).normal.read().size(), 5);
    }
}

TEST_F(Reader, AnObjIsTheSameHoweverItWasSaved) {
    const Mesh clean = load("a.obj", std::string(square) + "f 1/1 2/2 3/3 4/4\n");
    ASSERT_EQ(clean.triangles.size(), 2);
    EXPECT_EQ(clean.vertices[0].uv.y, 0.5 - 2 * clean.vertices[0].position.y);
    EXPECT_EQ(clean.vertices[0].normal, vec3(0, 0, 1));
    std::string windows = "\xef\xbb\xbf";
    for (const char letter : square) windows += letter == '\n' ? " \r\n\r\n" : std::string(1, letter);
    const Mesh other = load("A.OBJ", windows + "v 99 99 99\r\nf 1/1 1/1 2/2\r\nf\t-5/-4 -4/-3 -3/-2 -2/-1");
    ASSERT_EQ(other.triangles, clean.triangles);
    for (int i = 0; i < 4; ++i) EXPECT_EQ(other.vertices.at(i).position, clean.vertices[i].position);
}

TEST_F(Reader, EachMaterialGetsItsOwnPartOfTheSquare) {
    write_file(
        folder / "my a.mtl",
        "newmtl a red \r\nKd 1 0 0\nnewmtl a pic\nmap_Kd maps\\skin.png\nmap_Bump -bm 1 C:\\me\\n.png\n");
    write_file(folder / "n.png", "bumps");
    const Surface surface(load("a.obj", "mtllib my a.mtl\n" + std::string(square) +
                                            "usemtl a red\nf 1/1 2/2 3/3\nusemtl a pic\nf 1/1 3/2 4/3\n"));
    EXPECT_EQ(surface.mesh.materials.at(0).color, vec3(1, 0, 0));
    EXPECT_REFUSED(surface.mesh.materials.at(1).albedo.read(), Error, "skin.png");
    EXPECT_EQ(surface.mesh.materials.at(1).normal.read().size(), 5);
    EXPECT_EQ(Atlas(surface, 64).overlap(), 0);
    EXPECT_EQ(surface.mesh.vertices.back().uv, vec2(1, 0));
}

TEST_F(Reader, AnMtlsTexturesAreFoundHoweverTheyAreNamed) {
    std::filesystem::create_directory(folder / "Textures");
    write_file(folder / "Textures/My Skin.TGA", "skin");
    for (const std::string name :
         {"\"Textures/My Skin.TGA\"", "textures\\my skin.tga", "-s 1 1 1 D:\\art\\MY SKIN.tga"}) {
        write_file(folder / "a.mtl", "newmtl a\nmap_Kd " + name + "\r\n");
        const Mesh mesh = load("a.obj", "mtllib A.MTL\n" + std::string(square) + "usemtl a\nf 1/1 2/2 3/3\n");
        EXPECT_EQ(mesh.materials.at(0).albedo.read().size(), 4) << name;
    }
}

TEST_F(Reader, GltfGivesTextureTransformsVertexColoursAndSpecularGlossiness) {
    json about = document();
    about["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = 0;
    about["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"] = json::parse(R"({
        "diffuseFactor": [0.5, 0.25, 1, 1], "diffuseTexture": {"index": 0, "extensions": {"KHR_texture_transform":
        {"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.5]}}}})");
    const Mesh mesh = load("a.glb", glb(about));
    EXPECT_EQ(mesh.materials.at(0).color, vec3(0.5, 0.25, 1));
    // The extension's own example: the lower left quarter, turned clockwise.
    for (const Vertex& vertex : mesh.vertices) {
        EXPECT_EQ(vertex.color, vec3(vertex.uv, 0));
        EXPECT_LT(distance(vertex.map_uvs, vec4(vertex.uv.y / 2, 1 - vertex.uv.x / 2, vertex.uv)), 1e-6);
    }
}

TEST(Atlas, IsMadeForAMeshWhoseUvsAreMissingOrTiled) {
    for (const Shape shape : {Shape::globe, Shape::dice, Shape::tube}) {
        for (const float tiles : {0.0F, 3.0F}) {
            Mesh mesh = make_shape(shape, 9);
            mesh.lacks_uvs = tiles == 0;
            for (Vertex& vertex : mesh.vertices) vertex.uv *= tiles;
            prepare(mesh, false);
            const Surface surface(mesh);
            EXPECT_TRUE(mesh.is_unwrapped);
            EXPECT_EQ(judge_uvs(surface), UvQuality::good);
            EXPECT_EQ(Atlas(surface, 256).overlap(), 0);
        }
    }
}

TEST_F(Reader, ComputedNormalsKeepSharpEdges) {
    const Surface surface(load("a.obj", std::string(square) + "v 0 0 -1\nf 1/1 2/2 4/4\nf 1/1 4/4 5/3\n"));
    for (int i = 0; i < 3; ++i) {
        EXPECT_EQ(surface.corner(0, i).normal, vec3(0, 0, 1));
        EXPECT_EQ(surface.corner(1, i).normal, vec3(-1, 0, 0));
    }
}

TEST_F(Reader, EachFaultIsNamed) {
    const std::string text(square);
    const std::string whole = glb(document());
    const std::vector<std::array<std::string, 3>> faults{
        {"a.obj", text + "f 1/1 2/2 9/3\n", "out of range"},
        {"a.obj", text + "f 1/1 2/2 3/3 9/4\n", "out of range"},
        {"a.obj", text + "f 1/1 2/2 3/9\n", "out of range"},
        {"a.obj", text + "f 1/1 2/2 -9/3\n", "out of range"},
        {"a.obj", text + "f 1/1 2/2 3/3\nf 1/1 3/", "cut off"},
        {"a.obj", text, "no triangles"},
        {"a.obj", "v 0,5 0 0\n", "line 1 has a comma"},
        {"a.fbx", "Kaydara", "export it as"},
        {"a.glb", whole.substr(0, whole.size() - 9), "cut off"},
        {"a.glb", whole.substr(0, 9), "cut off"},
        {"a.gltf", document().dump().substr(0, 200), "cut off"},
        {"a.glb", glb(document(), data(3)), "out of range: 3"},
        {"a.glb", with("/extensionsRequired", {"KHR_draco_mesh_compression"}),
         "KHR_draco_mesh_compression, a compression"},
        {"a.glb", with("/accessors/0/count", 4), "past the end"},
        {"a.glb", with("/bufferViews/1/byteOffset", 50), "past the end"},
        {"a.glb", with("/nodes/2/children", {1}), "tree"},
        {"a.glb", with("/nodes/2/mesh", 7), "out of range"},
    };
    for (const auto& fault : faults) EXPECT_REFUSED(load(fault[0], fault[1]), Error, fault[2]) << fault[2];
    EXPECT_REFUSED(load("a.glb", whole).materials.at(0).normal.read(), Error, "missing");
}

TEST(Atlas, CoversEachTexelOnceAndCountsThoseThatOverlap) {
    Mesh mesh = make_shape(Shape::globe, 7);
    prepare(mesh, false);
    EXPECT_EQ(Atlas(Surface(mesh), 84).overlap(), 0);
    EXPECT_EQ(Surface(mesh).solidity(), 1);
    for (Vertex& vertex : mesh.vertices) vertex.uv.x = std::abs(2 * vertex.uv.x - 1);
    EXPECT_GT(Atlas(Surface(mesh), 84).overlap(), 0.9);
}

TEST(SeamRays, CarryOnStraightOverTheSurface) {
    Mesh mesh = make_shape(Shape::dice, 12);
    prepare(mesh, false);
    const Surface surface(mesh);
    const Atlas atlas(surface, 512);
    constexpr float reach = 0.08F;
    int crossed = 0;
    for (int i = 0; i < 512 * 512; i += 331) {
        const Atlas::Sample from = atlas.at(i % 512, i / 512);
        if (from.triangle < 0) continue;
        const vec2 step = steps_at(atlas, from, Axes::surface)[i % 2];
        const Ray ray = trace(surface, from, step, reach);
        if (ray.crossing > reach || ray.limit < 0.99F * reach) continue;
        ++crossed;
        const glm::ivec2 end = (ray.entry + (reach - ray.crossing) * ray.onward) * 512.0F;
        const vec3 straight =
            vertex_at(surface, from).position + reach * surface.charts[from.triangle].to_surface(step);
        ASSERT_LT(distance(vertex_at(surface, atlas.at(end.x, end.y)).position, 0.5F * normalize(straight)),
                  0.3 * reach);
    }
    EXPECT_GT(crossed, 50);
}

}  // namespace
}  // namespace gobo::test
