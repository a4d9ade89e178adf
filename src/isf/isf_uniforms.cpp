#include "isf_uniforms.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "glsl_names.hpp"

namespace gobo::isf {
namespace {

gl::Vec4 floats(const Numbers& numbers) {
    gl::Vec4 narrow{};
    std::ranges::transform(numbers, narrow.begin(),
                           [](double x) { return static_cast<float>(std::clamp(x, -3e38, 3e38)); });
    return narrow;
}

Numbers place_of(const Control& control, Point point, Size frame) {
    if (control.in_pixels) return {point.x * frame.width, (1 - point.y) * frame.height};
    return {std::lerp(control.low[0], control.high[0], point.x),
            std::lerp(control.high[1], control.low[1], point.y)};
}

}  // namespace

void Uniforms::configure(const Values& values) {
    held_.resize(document_.controls.size());
    auto held = held_.begin();
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (document_.params[i].type == ParamType::file) continue;
        if (held->value != values[i]) *held = {values[i]};
        ++held;
    }
}

void Uniforms::begin_frame(Size frame, const FrameContext& frame_context) {
    for (std::size_t i = 0; i < held_.size(); ++i) {
        const auto* number = std::get_if<double>(&held_[i].value);
        const std::string& name = document_.controls[i].spec.name;
        if (number != nullptr && name == "period" && loops_) period_ = *number >= 1e-3 ? *number : 0;
        if (number == nullptr || name != "speed") continue;
        if (index_ >= 0) lead_ += (speed_ - *number) * to_seconds(frame_context_.pts);
        speed_ = *number;
    }
    frame_ = frame;
    frame_context_ = frame_context;
    if (++index_ == 0) frame_context_.dt = {};
    mouse_[3] = -std::abs(mouse_[3]);
    if (frame_context.pointer && frame_context.pointer != pointer_) follow(*frame_context.pointer);
}

/// As on Shadertoy: x and y are where it was last dragged, and z and w where the button went down. z is
/// negative while the button is up, and w after the first frame of a press.
void Uniforms::follow(const Pointer& pointer) {
    const gl::Vec4 at = floats({pointer.x * frame_.width, (1 - pointer.y) * frame_.height});
    const bool was_pressed = pointer_ && pointer_->pressed;
    if (pointer.pressed)
        mouse_ = {at[0], at[1], was_pressed ? mouse_[2] : at[0], was_pressed ? mouse_[3] : at[1]};
    if (!pointer.pressed) mouse_[2] = -std::abs(mouse_[2]);
    pointer_ = pointer;
    for (std::size_t i = 0; i < held_.size(); ++i)
        held_[i].at_pointer = document_.controls[i].follows_pointer;
}

gl::Vec4 Uniforms::numbers_of(std::size_t index) const {
    const Control& control = document_.controls[index];
    const auto& [value, at_pointer] = held_[index];
    if (at_pointer) return floats(place_of(control, {pointer_->x, pointer_->y}, frame_));
    const auto is_default = [&] { return held_[index].value == control.spec.parse(control.spec.initial); };
    if (const auto* point = std::get_if<Point>(&value)) {
        const bool scaled = control.in_pixels && std::max(control.exact[0], control.exact[1]) <= 1;
        return floats(!scaled && is_default() ? control.exact : place_of(control, *point, frame_));
    }
    if (const auto* color = std::get_if<Rgba>(&value))
        return floats(is_default()
                          ? control.exact
                          : Numbers{color->r / 255.0, color->g / 255.0, color->b / 255.0, color->a / 255.0});
    if (const auto* whole = std::get_if<int>(&value))
        return floats({1.0 * (control.values.empty() ? *whole : control.values[*whole])});
    if (const auto* truth = std::get_if<bool>(&value)) return {*truth ? 1.0F : 0.0F};
    return floats({std::get<double>(value)});
}

/// Unless the run is live, time 0 is the first moment of the year 2000.
Numbers Uniforms::date() const {
    if (frame_context_.date) return *frame_context_.date;
    using namespace std::chrono;
    const days elapsed = floor<days>(frame_context_.pts);
    const year_month_day day(sys_days(2000y / January / 1) + elapsed);
    return {1.0 * static_cast<int>(day.year()), 1.0 * static_cast<unsigned>(day.month()),
            1.0 * static_cast<unsigned>(day.day()), to_seconds(frame_context_.pts - elapsed)};
}

double Uniforms::clock() const {
    const double time = speed_ * to_seconds(frame_context_.pts) + lead_;
    const double loop = std::abs(speed_) * period_;
    // The margin makes a frame that falls exactly on the end the first of the next round.
    return loop > 0 ? std::max(time - loop * std::floor(time / loop + 1e-9), 0.0) : time;
}

Numbers Uniforms::numbers_of(HostUniform::Source source, Size target) const {
    using Source = HostUniform::Source;
    const auto [width, height] = target;
    switch (source) {
        case Source::time: return {to_seconds(frame_context_.pts)};
        case Source::delta: return {to_seconds(frame_context_.dt)};
        case Source::frame: return {1.0 * index_};
        case Source::date: return date();
        case Source::resolution: return {1.0 * width, 1.0 * height, 1};
        case Source::pointer_pixels:
            return pointer_ ? Numbers{pointer_->x * width, (1 - pointer_->y) * height} : Numbers{};
        case Source::pointer: return pointer_ ? Numbers{pointer_->x, 1 - pointer_->y} : Numbers{0.5, 0.5};
        case Source::surface: return {1.0 * width / height, 1};
        default: return {1};
    }
}

void send(GLuint program, const HostUniform& uniform, const Numbers& numbers) {
    const GLint location = glGetUniformLocation(program, uniform.name.c_str());
    if (uniform.is_int) return glUniform1i(location, static_cast<GLint>(numbers[0]));
    const std::array setters{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    setters.at(uniform.components - 1)(location, 1, floats(numbers).data());
}

void Uniforms::send(GLuint program, Size target) const {
    const auto at = [&](const char* name) { return glGetUniformLocation(program, name); };
    const auto [width, height, time, delta] =
        floats({1.0 * target.width, 1.0 * target.height, to_seconds(frame_context_.pts),
                to_seconds(frame_context_.dt)});
    const gl::Vec4 today = floats(date());
    glUniform2f(at("RENDERSIZE"), width, height);
    glUniform1f(at("TIME"), time);
    glUniform1f(at("TIMEDELTA"), delta);
    glUniform4fv(at("DATE"), 1, today.data());
    glUniform1f(at("GOBO_CLOCK"), floats({clock()})[0]);
    glUniform1f(at("GOBO_LOOP"), floats({std::abs(speed_) * period_})[0]);
    glUniform1i(at("FRAMEINDEX"), index_);
    glUniform1i(at("GOBO_SEED"),
                static_cast<int>((frame_context_.seed ^ frame_context_.seed >> 32) & INT32_MAX));
    for (const HostUniform& uniform : document_.host_uniforms)
        isf::send(program, uniform, numbers_of(uniform.source, target));
    if (document_.is_shadertoy()) {
        glUniform3f(at("iResolution"), width, height, 1);
        glUniform1f(at("iTime"), time);
        glUniform1f(at("iTimeDelta"), delta);
        glUniform1f(at("iFrameRate"), delta > 0 ? 1 / delta : 30);
        glUniform1i(at("iFrame"), index_);
        glUniform4fv(at("iMouse"), 1, mouse_.data());
        // Its months count from 0.
        glUniform4f(at("iDate"), today[0], today[1] - 1, today[2], today[3]);
    }
    for (std::size_t i = 0; i < held_.size(); ++i) {
        const Control& control = document_.controls[i];
        const GLint location = at(uniform_name(control.spec.name).c_str());
        if (location < 0) continue;
        const gl::Vec4 numbers = numbers_of(i);
        switch (control.spec.type) {
            case ParamType::color: glUniform4fv(location, 1, numbers.data()); break;
            case ParamType::point: glUniform2fv(location, 1, numbers.data()); break;
            case ParamType::integer: glUniform1i(location, std::get<int>(held_[i].value)); break;
            case ParamType::choice:
                glUniform1i(location, control.values[std::get<int>(held_[i].value)]);
                break;
            default: glUniform1f(location, numbers[0]);
        }
    }
}

Variables Uniforms::variables(Size frame) const {
    Variables variables{{"WIDTH", frame.width}, {"HEIGHT", frame.height}};
    for (std::size_t i = 0; i < held_.size(); ++i) {
        const auto* real = std::get_if<double>(&held_[i].value);
        variables.emplace(document_.controls[i].spec.name, real != nullptr ? *real : numbers_of(i)[0]);
    }
    return variables;
}

std::optional<Size> Uniforms::tile_size() const {
    const auto side = static_cast<int>(number(document_.tile));
    return side > 0 ? std::optional(Size{side, side}) : std::nullopt;
}

float Uniforms::angle(double rate) const {
    constexpr double turn = 2 * std::numbers::pi;
    if (const double loop = std::abs(speed_) * period_; loop > 0)
        rate = std::max(std::floor(rate * loop / turn + 0.5), 1.0) * turn / loop;
    return static_cast<float>(std::fmod(rate * clock(), turn));
}

gl::Vec4 Uniforms::vector(std::string_view name) const {
    for (std::size_t i = 0; i < held_.size(); ++i) {
        if (document_.controls[i].spec.name == name) return numbers_of(i);
    }
    return {};
}

}  // namespace gobo::isf
