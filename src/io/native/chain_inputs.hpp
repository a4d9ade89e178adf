#pragma once

#include <mutex>

#include "chain_spec.hpp"
#include "endpoints.hpp"

namespace gobo {

/// Is told of every file that a run's chain reads: shaders, palettes, fonts, meshes, and all that those name
/// in turn. It keeps the outputs from replacing any. Any thread may call it.
class ChainInputs {
public:
    explicit ChainInputs(std::vector<Endpoint> outputs) : outputs_(std::move(outputs)) {}

    /// These throw if an output would replace the file, or a shader of the chain.
    void add(const std::string& path, std::span<const std::uint8_t> contents);
    void add(const ChainSpec& chain);

    /// Throws again what add() has thrown, since an effect may do without a file that it cannot read.
    void check() const;

    /// Of the chain and of the files' contents, wherever those lie.
    std::string hash() const;

private:
    void add_hash(std::string_view contents);

    std::vector<Endpoint> outputs_;
    mutable std::mutex mutex_;
    std::exception_ptr clash_;
    std::uint64_t hash_ = 0;
};

}  // namespace gobo
