#include <algorithm>
#include <filesystem>
#include <set>

#include "audio_analysis.hpp"
#include "expression.hpp"
#include "fail.hpp"
#include "isf_json.hpp"
#include "isf_patch.hpp"
#include "text.hpp"

namespace gobo::isf {
namespace {

using Kind = Image::Kind;

constexpr std::size_t max_inputs = 1024;

class HeaderReader {
public:
    explicit HeaderReader(Document& document) : document_(document) {}

    void read(const Entry& header) {
        document_.description =
            printable(header.text("DESCRIPTION").substr(0, header.text("DESCRIPTION").find_first_of("\r\n")));
        if (const Json* groups = header.find("CATEGORIES"); groups != nullptr && !groups->empty()) {
            const Json& first = groups->front();
            if (first.is_string() && !text_of(first).empty()) document_.group = printable(text_of(first));
        }
        if (header.flag("GOBO_KEEPS_ALPHA")) document_.alpha = Document::Alpha::of_input;
        document_.premultiplied = header.flag("GOBO_PREMULTIPLIED");
        if (header.list("INPUTS").size() > max_inputs) fail("it is past the limit of {} inputs", max_inputs);
        if (header.list("PASSES").size() > max_passes) fail("it is past the limit of {} passes", max_passes);

        each(header.find("INPUTS"), "input",
             [&](const std::string& name, const Json& input) { read_input(name, Entry(input)); });
        choose_video();
        document_.tile = header.text("GOBO_TILE");
        if (!document_.tile.empty() && std::ranges::none_of(document_.params, [&](const ParamSpec& spec) {
                return spec.name == document_.tile && spec.type == ParamType::integer && spec.min >= 1;
            }))
            fail("GOBO_TILE must name a long input whose MIN is 1 or more");
        if (header.flag("GOBO_AUTOLIGHT")) {
            document_.autolight = true;
            document_.local_contrast = header.number("GOBO_LOCAL_CONTRAST");
            if (std::abs(document_.local_contrast.value_or(0) - 0.5) > 0.5)
                fail("GOBO_LOCAL_CONTRAST must be from 0 to 1");
            claim("autolight");
            document_.params.push_back(document_.controls.emplace_back(Control{autolight_param()}).spec);
        }
        each(header.find("IMPORTED"), "imported image", [&](const std::string& name, const Json& image) {
            const std::string path = image.is_string() ? text_of(image) : Entry(image).text("PATH");
            if (path.empty()) fail("it has no PATH");
            if (path.starts_with('[')) fail("cube maps are not part of ISF 2.0; import its faces one by one");
            add({name, Kind::imported,
                 (std::filesystem::path(document_.code.path).parent_path() / path).string()});
        });
        each(header.find("PERSISTENT_BUFFERS"), "buffer", [&](const std::string& name, const Json& settings) {
            Image& buffer = document_.images[buffer_named(name)];
            buffer.persistent = true;
            if (settings.is_object()) read_buffer(Entry(settings), buffer);
        });
        for (const Json& pass : header.list("PASSES")) {
            at_origin(fmt::format("pass {}", document_.passes.size() + 1), [&] { read_pass(Entry(pass)); });
        }
        if (document_.passes.empty()) document_.passes.push_back({buffer_named("")});
    }

private:
    /// Goes through an object whose keys are names, or a list of names or of objects that have a NAME.
    template <class Read>
    static void each(const Json* items, std::string_view kind, Read read) {
        if (items == nullptr) return;
        int position = 0;
        for (auto item = items->begin(); item != items->end(); ++item) {
            std::string name = item->is_object() ? Entry(*item).text("NAME") : text_of(*item);
            if (items->is_object()) name = item.key();
            ++position;
            if (name.empty()) fail("{} {} has no NAME", kind, position);
            at_origin(fmt::format("{} '{}'", kind, name), [&] { read(name, *item); });
        }
    }

    void claim(const std::string& name) {
        if (!is_identifier(name))
            fail("the name '{}' must be letters, digits and _, with no digit first", name);
        if (!names_.insert(name).second) fail("the name '{}' is used twice", name);
    }

    void add(const Image& image) {
        claim(image.name);
        document_.images.push_back(image);
    }

    void read_input(const std::string& name, const Entry& input) {
        const std::string type = lower_case(input.text("TYPE"));
        const std::string help =
            printable(input.text(input.find("DESCRIPTION") != nullptr ? "DESCRIPTION" : "LABEL"));
        if (type == "image") {
            add({name, Kind::chosen});
            document_.params.push_back({.name = name,
                                        .type = ParamType::file,
                                        .help = help.empty() ? "A picture" : help,
                                        .takes_input = true});
        } else if (type == "audio" || type == "audiofft") {
            add({.name = name,
                 .kind = type == "audio" ? Kind::wave : Kind::spectrum,
                 .columns = static_cast<int>(
                     std::clamp<double>(input.number("MAX").value_or(0), 0, AudioAnalysis::samples))});
        } else {
            claim(name);
            Control& control = document_.controls.emplace_back(
                read_control(input, document_.code.fragment + document_.code.vertex));
            control.spec.help = help;
            control.spec.label = printable(input.text("LABEL"));
            document_.params.push_back(control.spec);
        }
    }

    /// A filter's or a transition's own name for it comes first.
    void choose_video() {
        for (const std::string_view name : {"inputImage", "startImage"}) {
            const auto image = std::ranges::find(document_.images, name, &Image::name);
            if (image == document_.images.end() || image->kind != Kind::chosen) continue;
            image->kind = Kind::video;
            std::erase_if(document_.params, [&](const ParamSpec& spec) { return spec.name == name; });
            return;
        }
    }

    std::size_t buffer_named(const std::string& name) {
        std::vector<Image>& images = document_.images;
        const auto found = std::ranges::find(images, name, &Image::name);
        if (!name.empty() && found != images.end() && found->kind == Kind::buffer)
            return found - images.begin();
        if (!name.empty()) claim(name);
        images.push_back({name, Kind::buffer});
        return images.size() - 1;
    }

    /// Checks it at once, so that a fault is found before any frame.
    std::string expression_at(const Entry& entry, std::string_view key) const {
        std::string text = entry.text(key);
        Variables variables{{"WIDTH", 1}, {"HEIGHT", 1}};
        for (const Control& control : document_.controls) variables.emplace(control.spec.name, 1);
        if (!text.empty()) at_origin(key, [&] { evaluate(text, variables); });
        return text;
    }

    void read_buffer(const Entry& entry, Image& buffer) const {
        buffer.persistent |= entry.flag("PERSISTENT");
        buffer.is_float |= entry.flag("FLOAT");
        if (entry.find("WIDTH") != nullptr) buffer.width = expression_at(entry, "WIDTH");
        if (entry.find("HEIGHT") != nullptr) buffer.height = expression_at(entry, "HEIGHT");
    }

    void read_pass(const Entry& entry) {
        const Pass pass{buffer_named(entry.text("TARGET")), expression_at(entry, "GOBO_TRIANGLES"),
                        entry.text("GOBO_BACKGROUND")};
        read_buffer(entry, document_.images[pass.target]);
        if (!pass.background.empty() && std::ranges::none_of(document_.params, [&](const ParamSpec& spec) {
                return spec.name == pass.background && spec.type == ParamType::color;
            })) {
            fail("GOBO_BACKGROUND must name a color input");
        }
        document_.passes.push_back(pass);
    }

    Document& document_;
    std::set<std::string> names_;
};

/// An input that sizes a buffer or a mesh.
void mark_structural(Document& document) {
    std::string expressions;
    for (const Image& image : document.images) expressions += image.width + " " + image.height + " ";
    for (const Pass& pass : document.passes) expressions += pass.triangles + " ";
    for (ParamSpec& spec : document.params)
        spec.structural = expressions.find("$" + spec.name) != std::string::npos;
}

Document read_code(const ShaderText& text) {
    const auto [code, header] = split_comments(text.fragment, text.path);
    Document document{
        {text.path, code, text.vertex_path, split_comments(text.vertex, text.vertex_path).code}};
    const bool has_main = has_word(code, "main");
    const bool is_shadertoy = has_word(code, "mainImage") && !(has_main && has_plain_uniforms(code));
    // Another kind of file may have its title in braces.
    const bool is_title =
        header.text.find('"') == std::string::npos && (has_main ? has_plain_uniforms(code) : is_shadertoy);
    const bool needs_header =
        !has_plain_uniforms(code) &&
        (code.find("IMG_") != std::string::npos || has_word(code, "inputImage") ||
         has_word(code, "isf_FragNormCoord") || has_word(code, "RENDERSIZE") || has_word(code, "TIME"));
    if (header.line > 0 && !is_title) {
        const Json json = parse_header(header, text.path);
        at_origin(text.path, [&] { HeaderReader(document).read(Entry(json)); });
    } else if (is_shadertoy) {
        describe_shadertoy(document);
    } else if (has_main && !needs_header) {
        describe_plain_shader(document);
    } else {
        fail("{}:1: it has no ISF header, which is JSON in /*{{ }}*/ at the top, nor Shadertoy's mainImage",
             text.path);
    }
    return document;
}

}  // namespace

bool Document::mentions(std::string_view word) const {
    return has_word(code.fragment, word) || has_word(code.vertex, word) ||
           std::ranges::any_of(passes, [&](const Pass& pass) { return has_word(pass.code, word); });
}

Document read_document(const ShaderText& text) {
    const std::size_t first = text.fragment.find_first_not_of("\xef\xbb\xbf \t\r\n");
    const bool is_json =
        first != std::string::npos && (text.fragment[first] == '{' || text.fragment[first] == '[');
    Document document = is_json ? read_shadertoy_export(text) : read_code(text);
    mark_structural(document);
    document.code.fragment = patch(document.code.fragment, document, true);
    if (!document.code.vertex_path.empty())
        document.code.vertex = patch(document.code.vertex, document, false);
    for (Pass& pass : document.passes) pass.code = patch(pass.code, document, true);
    return document;
}

}  // namespace gobo::isf
