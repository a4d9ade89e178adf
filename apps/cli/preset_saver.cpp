#include "preset_saver.hpp"

#include <mutex>
#include <utility>

namespace gobo::cli {
namespace {

std::mutex saver_mutex;
std::function<void()> pending_save;

}  // namespace

PresetSaver::PresetSaver(std::function<void()> save) {
    const std::scoped_lock lock(saver_mutex);
    pending_save = std::move(save);
}

PresetSaver::~PresetSaver() {
    const std::scoped_lock lock(saver_mutex);
    pending_save = nullptr;
}

void PresetSaver::save() {
    const std::scoped_lock lock(saver_mutex);
    if (pending_save) std::exchange(pending_save, nullptr)();
}

}  // namespace gobo::cli
