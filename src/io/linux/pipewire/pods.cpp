#include "pods.hpp"

#include <spa/buffer/buffer.h>
#include <spa/buffer/meta.h>
#include <spa/param/param.h>

#include <algorithm>
#include <cstring>

namespace gobo::pipewire {
namespace {

/// In the order of Packing.
constexpr std::array<std::uint32_t, 13> raw_formats{
    SPA_VIDEO_FORMAT_I420, SPA_VIDEO_FORMAT_YV12, SPA_VIDEO_FORMAT_NV12, SPA_VIDEO_FORMAT_NV21,
    SPA_VIDEO_FORMAT_YUY2, SPA_VIDEO_FORMAT_UYVY, SPA_VIDEO_FORMAT_RGBA, SPA_VIDEO_FORMAT_RGBx,
    SPA_VIDEO_FORMAT_BGRA, SPA_VIDEO_FORMAT_BGRx, SPA_VIDEO_FORMAT_RGB,  SPA_VIDEO_FORMAT_BGR,
    SPA_VIDEO_FORMAT_GRAY8};

constexpr int in_memory = (1 << SPA_DATA_MemFd) | (1 << SPA_DATA_MemPtr);

spa_rectangle rectangle_of(Size size) {
    return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
}

spa_fraction fraction_of(Rate rate) {
    return {static_cast<std::uint32_t>(rate.num), static_cast<std::uint32_t>(rate.den)};
}

void begin_format(spa_pod_builder* builder, spa_pod_frame* frame, bool jpeg) {
    spa_pod_builder_push_object(builder, frame, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat);
    spa_pod_builder_add(builder, SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),
                        SPA_FORMAT_mediaSubtype,
                        SPA_POD_Id(jpeg ? SPA_MEDIA_SUBTYPE_mjpg : SPA_MEDIA_SUBTYPE_raw), 0);
}

/// The values that a property allows: all of a list, or else the one that it prefers.
template <class Value>
std::vector<Value> values_of(const spa_pod* format, std::uint32_t key, std::uint32_t type) {
    const spa_pod_prop* property = format != nullptr ? spa_pod_find_prop(format, nullptr, key) : nullptr;
    if (property == nullptr) return {};
    std::uint32_t count = 0;
    std::uint32_t choice = 0;
    const spa_pod* first = spa_pod_get_values(&property->value, &count, &choice);
    if (first->type != type || first->size != sizeof(Value) || count == 0) return {};
    std::vector<Value> values(choice == SPA_CHOICE_Enum ? count : 1);
    std::memcpy(values.data(), SPA_POD_BODY_CONST(first), values.size() * sizeof(Value));
    return values;
}

std::uint32_t id_of(const spa_pod* format, std::uint32_t key) {
    const auto values = values_of<std::uint32_t>(format, key, SPA_TYPE_Id);
    return values.empty() ? 0 : values.front();
}

std::vector<Packing> packings_in(const spa_pod* format) {
    const std::uint32_t subtype = id_of(format, SPA_FORMAT_mediaSubtype);
    if (subtype == SPA_MEDIA_SUBTYPE_mjpg) return {Packing::mjpeg};
    if (subtype != SPA_MEDIA_SUBTYPE_raw) return {};
    std::vector<Packing> packings;
    for (const std::uint32_t id : values_of<std::uint32_t>(format, SPA_FORMAT_VIDEO_format, SPA_TYPE_Id)) {
        const auto* found = std::ranges::find(raw_formats, id);
        if (found != raw_formats.end()) packings.push_back(static_cast<Packing>(found - raw_formats.begin()));
    }
    return packings;
}

}  // namespace

void Pods::add_mode(const CameraMode& mode, std::optional<ColorTags> tags) {
    spa_pod_frame frame{};
    begin_format(&builder_, &frame, mode.packing == Packing::mjpeg);
    if (mode.packing != Packing::mjpeg) {
        spa_pod_builder_add(&builder_, SPA_FORMAT_VIDEO_format,
                            SPA_POD_Id(raw_formats.at(static_cast<int>(mode.packing))), 0);
    }
    const spa_rectangle size = rectangle_of(mode.size);
    const spa_fraction rate = fraction_of(mode.rate);
    spa_pod_builder_add(&builder_, SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle(&size),
                        SPA_FORMAT_VIDEO_framerate, SPA_POD_Fraction(&rate), 0);
    if (tags) {
        spa_pod_builder_add(&builder_, SPA_FORMAT_VIDEO_colorRange,
                            SPA_POD_Id(tags->range == Range::full ? SPA_VIDEO_COLOR_RANGE_0_255
                                                                  : SPA_VIDEO_COLOR_RANGE_16_235),
                            SPA_FORMAT_VIDEO_colorMatrix,
                            SPA_POD_Id(tags->matrix == Matrix::bt709 ? SPA_VIDEO_COLOR_MATRIX_BT709
                                                                     : SPA_VIDEO_COLOR_MATRIX_BT601),
                            0);
    }
    add(spa_pod_builder_pop(&builder_, &frame));
}

void Pods::add_any_mode(Size size, Rate rate) {
    const std::array sizes{rectangle_of(size), rectangle_of({1, 1}), rectangle_of({max_side, max_side})};
    const std::array rates{fraction_of(rate), fraction_of({0, 1}), fraction_of({1000, 1})};
    for (const bool jpeg : {false, true}) {
        spa_pod_frame frame{};
        begin_format(&builder_, &frame, jpeg);
        if (!jpeg) {
            spa_pod_frame list{};
            spa_pod_builder_prop(&builder_, SPA_FORMAT_VIDEO_format, 0);
            spa_pod_builder_push_choice(&builder_, &list, SPA_CHOICE_Enum, 0);
            spa_pod_builder_id(&builder_, raw_formats.front());
            for (const std::uint32_t id : raw_formats) spa_pod_builder_id(&builder_, id);
            spa_pod_builder_pop(&builder_, &list);
        }
        spa_pod_builder_add(
            &builder_, SPA_FORMAT_VIDEO_size, SPA_POD_CHOICE_RANGE_Rectangle(&sizes[0], &sizes[1], &sizes[2]),
            SPA_FORMAT_VIDEO_framerate, SPA_POD_CHOICE_RANGE_Fraction(&rates[0], &rates[1], &rates[2]), 0);
        add(spa_pod_builder_pop(&builder_, &frame));
    }
}

void Pods::add_buffers() {
    add(spa_pod_builder_add_object(&builder_, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,
                                   SPA_PARAM_BUFFERS_buffers, SPA_POD_CHOICE_RANGE_Int(4, 1, 32),
                                   SPA_PARAM_BUFFERS_dataType, SPA_POD_CHOICE_FLAGS_Int(in_memory)));
}

void Pods::add_buffers(std::size_t size, int stride) {
    add(spa_pod_builder_add_object(
        &builder_, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers, SPA_PARAM_BUFFERS_buffers,
        SPA_POD_CHOICE_RANGE_Int(8, 2, 16), SPA_PARAM_BUFFERS_blocks, SPA_POD_Int(1), SPA_PARAM_BUFFERS_size,
        SPA_POD_Int(static_cast<int>(size)), SPA_PARAM_BUFFERS_stride, SPA_POD_Int(stride),
        SPA_PARAM_BUFFERS_dataType, SPA_POD_CHOICE_FLAGS_Int(in_memory)));
    add(spa_pod_builder_add_object(&builder_, SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta, SPA_PARAM_META_type,
                                   SPA_POD_Id(SPA_META_Header), SPA_PARAM_META_size,
                                   SPA_POD_Int(static_cast<int>(sizeof(spa_meta_header)))));
}

std::vector<CameraMode> modes_in(const spa_pod* format) {
    if (id_of(format, SPA_FORMAT_mediaType) != SPA_MEDIA_TYPE_video) return {};
    std::vector<Rate> rates;
    for (const auto rate : values_of<spa_fraction>(format, SPA_FORMAT_VIDEO_framerate, SPA_TYPE_Fraction)) {
        const Rate own{static_cast<int>(rate.num), static_cast<int>(rate.denom)};
        if (own.num > 0 && own.den > 0) rates.push_back(own);
    }
    // Screen casts send a frame only when something has changed, and give their rate as 0.
    if (rates.empty()) rates.emplace_back();
    std::vector<CameraMode> modes;
    for (const Packing packing : packings_in(format)) {
        for (const auto size : values_of<spa_rectangle>(format, SPA_FORMAT_VIDEO_size, SPA_TYPE_Rectangle)) {
            const Size own{static_cast<int>(size.width), static_cast<int>(size.height)};
            if (own.width < 1 || own.height < 1) continue;
            for (const Rate rate : rates) modes.push_back({packing, own, rate});
        }
    }
    return modes;
}

ColorTags tags_in(const spa_pod* format, Size size) {
    const bool full = id_of(format, SPA_FORMAT_VIDEO_colorRange) == SPA_VIDEO_COLOR_RANGE_0_255;
    ColorTags tags{.matrix = size.height > 576 ? Matrix::bt709 : Matrix::bt601,
                   .range = full ? Range::full : Range::limited};
    const std::uint32_t matrix = id_of(format, SPA_FORMAT_VIDEO_colorMatrix);
    if (matrix == SPA_VIDEO_COLOR_MATRIX_BT601) tags.matrix = Matrix::bt601;
    if (matrix == SPA_VIDEO_COLOR_MATRIX_BT709) tags.matrix = Matrix::bt709;
    if (matrix == SPA_VIDEO_COLOR_MATRIX_BT2020) tags.matrix = Matrix::bt2020;
    return tags;
}

}  // namespace gobo::pipewire
