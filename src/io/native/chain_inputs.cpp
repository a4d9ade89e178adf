#include "chain_inputs.hpp"

#include "chain_json.hpp"
#include "fail.hpp"

namespace gobo {

void ChainInputs::add_hash(std::string_view contents) {
    const std::uint64_t hash = std::hash<std::string_view>()(contents);
    const std::scoped_lock lock(mutex_);
    hash_ = 31 * hash_ + hash;
}

void ChainInputs::add(const std::string& path, std::span<const std::uint8_t> contents) {
    add_hash({reinterpret_cast<const char*>(contents.data()), contents.size()});
    if (const std::exception_ptr clash = error_from([&] { check_not_written(path, outputs_); })) {
        const std::scoped_lock lock(mutex_);
        std::rethrow_exception(clash_ = clash);
    }
}

void ChainInputs::add(const ChainSpec& chain) {
    add_hash(json_text(chain_to_json(chain)));
    for (const EffectSpec& effect : chain) {
        const auto& shader = effect.type->source;
        if (!shader) continue;
        add_hash(shader->fragment + shader->vertex);
        for (const std::string& path : {shader->path, shader->vertex_path}) check_not_written(path, outputs_);
    }
}

void ChainInputs::check() const {
    const std::scoped_lock lock(mutex_);
    if (clash_) std::rethrow_exception(clash_);
}

std::string ChainInputs::hash() const {
    const std::scoped_lock lock(mutex_);
    return fmt::format("{:016x}", hash_);
}

}  // namespace gobo
