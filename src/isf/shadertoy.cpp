#include <algorithm>
#include <map>

#include "fail.hpp"
#include "isf_json.hpp"
#include "text.hpp"

namespace gobo::isf {
namespace {

constexpr const char* keyboard_warning = "it reads Shadertoy's keyboard, on which Gobo never presses a key";

void begin_shadertoy(Document& document) {
    document.dialect = Document::Dialect::shadertoy;
    document.description = "A Shadertoy shader";
    document.alpha = Document::Alpha::none;
}

std::size_t add_image(Document& document, const Image& image) {
    document.images.push_back(image);
    if (image.kind == Image::Kind::chosen) {
        document.params.push_back(
            {.name = image.name,
             .type = ParamType::file,
             .help = image.shows_video ? "A picture, in the place of the video" : "A picture, which repeats",
             .takes_input = true});
    }
    return document.images.size() - 1;
}

/// Whether it asks for a level: by name, or by a bias as texture()'s third argument.
bool reads_levels(const std::string& code) {
    const std::vector<std::string_view> tokens = tokens_of(code);
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        if (*token != "texture" && *token != "texture2D") continue;
        int commas = 0;
        int depth = 0;
        for (auto next = token + 1; next != tokens.end() && (depth += *next == "("   ? 1
                                                                      : *next == ")" ? -1
                                                                                     : 0) > 0;
             ++next)
            commas += depth == 1 && *next == "," ? 1 : 0;
        if (commas == 2) return true;
    }
    return std::ranges::any_of(
        std::array{"textureLod", "textureLodOffset", "textureGrad", "texture2DLod", "texture2DLodEXT"},
        [&](const char* name) { return has_word(code, name); });
}

class ExportReader {
public:
    explicit ExportReader(const std::string& path) : document_{{path}} { begin_shadertoy(document_); }

    Document read(const Entry& shader) {
        std::map<std::string, Entry> buffers;
        std::optional<Entry> image;
        for (const Json& json : shader.list("renderpass")) {
            const Entry tab(json);
            const std::string type = tab.text("type");
            if (type == "common") common_ = code_of(tab) + "\n";
            if (type == "buffer") buffers.emplace(tab.text("name") + std::to_string(buffers.size()), tab);
            if (type == "image") image.emplace(tab);
            if (type == "cubemap") refuse_cube_map();
        }
        if (!image) fail("it is not a shader that Shadertoy has exported, or has no Image tab");
        if (buffers.size() >= max_passes) fail("it is past the limit of {} passes", max_passes);
        if (const Json* info = shader.find("info"); info != nullptr && !Entry(*info).text("name").empty())
            document_.description = printable(Entry(*info).text("name"));
        document_.common_lines = static_cast<int>(std::ranges::count(common_, '\n'));

        for (const auto& [name, tab] : buffers) {
            const std::size_t target =
                add_image(document_, {.kind = Image::Kind::buffer, .persistent = true, .is_float = true});
            for (const Json& output : tab.list("outputs"))
                images_["buffer" + Entry(output).text("id")] = target;
        }
        std::size_t target = 0;
        for (const auto& [name, tab] : buffers) add_pass(tab, target++);
        add_pass(*image, add_image(document_, {.kind = Image::Kind::buffer}));
        return std::move(document_);
    }

private:
    std::string code_of(const Entry& tab) const {
        return split_comments(tab.text("code"), tab.text("name")).code;
    }

    void add_pass(const Entry& tab, std::size_t target) {
        Pass pass{.target = target, .code = common_ + code_of(tab), .tab = printable(tab.text("name"))};
        if (pass.tab.empty()) pass.tab = "Image";
        for (const Json& json : tab.list("inputs")) {
            const Entry input(json);
            const double number = input.number("channel").value_or(-1);
            if (number < 0 || number > 3) fail("{}: a channel must be from 0 to 3", pass.tab);
            Channel& channel = pass.channels.at(static_cast<int>(number));
            channel.image = image_of(input);
            if (input.find("sampler") == nullptr) continue;
            const Entry sampler(*input.find("sampler"));
            using enum Channel::Filter;
            const std::string filter = sampler.text("filter");
            channel.filter = filter == "mipmap" ? mipmap : filter == "nearest" ? nearest : linear;
            channel.repeats = sampler.text("wrap") == "repeat";
        }
        document_.passes.push_back(std::move(pass));
    }

    /// The export does not hold the site's own pictures, so each becomes a parameter.
    std::optional<std::size_t> image_of(const Entry& input) {
        // The site's API has the second of these names.
        std::string type = input.text(input.find("type") != nullptr ? "type" : "ctype");
        if (type == "cubemap" || type == "volume") refuse_cube_map();
        if (type == "keyboard" && std::ranges::count(document_.warnings, keyboard_warning) == 0)
            document_.warnings.emplace_back(keyboard_warning);
        if (type == "webcam") type = "video";
        if (type == "musicstream" || type == "mic") type = "music";
        const std::string key = type == "buffer" || type == "texture" ? type + input.text("id") : type;
        if (images_.contains(key)) return images_.at(key);
        if (type == "video") return images_[key] = add_image(document_, {.kind = Image::Kind::video});
        if (type == "music")
            return images_[key] = add_image(document_, {.kind = Image::Kind::spectrum_and_wave});
        if (type != "texture") return std::nullopt;
        return images_[key] =
                   add_image(document_, {.name = fmt::format("texture{}", document_.params.size() + 1),
                                         .kind = Image::Kind::chosen,
                                         .shows_video = true});
    }

    Document document_;
    std::string common_;
    /// By type and id.
    std::map<std::string, std::size_t> images_;
};

}  // namespace

void refuse_cube_map() {
    fail(
        "it reads a cube map or a volume, which Gobo does not have; give it a flat picture, and read that "
        "with two coordinates");
}

void describe_shadertoy(Document& document) {
    begin_shadertoy(document);
    const std::string& code = document.code.fragment;
    if (has_word(code, "samplerCube") || has_word(code, "textureCube") || has_word(code, "mainCubemap"))
        at_origin(document.code.path, refuse_cube_map);
    const bool reads_keys = code.find("KEY_") != std::string::npos && has_word(code, "texelFetch");
    if (reads_keys) document.warnings.emplace_back(keyboard_warning);

    constexpr std::array names{"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
    const auto is_read = [&](const char* name) { return has_word(code, name); };
    const bool one_is_read = std::ranges::count_if(names, is_read) == 1;
    const auto first_read = static_cast<std::size_t>(std::ranges::find_if(names, is_read) - names.begin());
    Pass pass;
    const Channel::Filter filter = reads_levels(code) ? Channel::Filter::mipmap : Channel::Filter::linear;
    for (std::size_t i = 0; i < names.size(); ++i) {
        pass.channels.at(i).filter = filter;
        // The video would press the keys.
        if (i == 0 && !(reads_keys && one_is_read)) {
            pass.channels[0].image = add_image(document, {.kind = Image::Kind::video});
        } else if (is_read(names.at(i))) {
            pass.channels.at(i).image =
                add_image(document, {.name = names.at(i),
                                     .kind = Image::Kind::chosen,
                                     .repeats = true,
                                     .shows_video = i == first_read && !(one_is_read && reads_keys)});
        }
    }
    pass.target = add_image(document, {.kind = Image::Kind::buffer});
    document.passes.push_back(pass);
}

// The site exports one shader, or a list of them; its API puts one under "Shader".
Document read_shadertoy_export(const ShaderText& text) {
    const Json whole = parse_header({text.fragment, 1}, text.path, "it");
    return at_origin(text.path, [&] {
        const Json* shader = &whole;
        for (const char* wrapper : {"shader", "shaders"}) {
            if (shader->is_object() && Entry(*shader).find(wrapper) != nullptr)
                shader = Entry(*shader).find(wrapper);
        }
        if (shader->is_array() && shader->size() != 1)
            fail("it holds {} shaders; export one alone", shader->size());
        return ExportReader(text.path).read(Entry(shader->is_array() ? shader->front() : *shader));
    });
}

}  // namespace gobo::isf
