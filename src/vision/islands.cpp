#include "islands.hpp"

#include <algorithm>
#include <numeric>

namespace gobo::vision {
namespace {

/// A small island must last for half as many frames, and be sure, before it counts as another person.
constexpr int oldest = 16;
constexpr int sure = 204;

}  // namespace

int IslandFilter::root_of(int run) {
    while (runs_[run].parent != run) run = runs_[run].parent = runs_[runs_[run].parent].parent;
    return run;
}

void IslandFilter::find_runs(PlaneView probability) {
    const auto [width, height] = probability.size;
    runs_.clear();
    int above = 0;
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* row = probability.row(y);
        const std::uint8_t* ages = ages_.view().row(y);
        const int first = static_cast<int>(runs_.size());
        for (int begin = 0, end = 0; begin < width; begin = end) {
            const bool is_person = row[begin] >= 128;
            while (end < width && (row[end] >= 128) == is_person) ++end;
            const int own = static_cast<int>(runs_.size());
            runs_.push_back({y, begin, end, is_person, own, end - begin,
                             std::reduce(row + begin, row + end, 0), std::reduce(ages + begin, ages + end, 0),
                             y == 0 || y == height - 1 || begin == 0 || end == width});
            while (above < first && runs_[above].end <= begin) ++above;
            for (int other = above; other < first && runs_[other].begin < end; ++other) {
                const int root = root_of(other);
                if (runs_[other].is_person != is_person || root == own) continue;
                runs_[root].parent = own;
                runs_[own].area += runs_[root].area;
                runs_[own].probability += runs_[root].probability;
                runs_[own].age += runs_[root].age;
                runs_[own].at_border |= runs_[root].at_border;
            }
        }
        above = first;
    }
}

bool IslandFilter::operator()(PlaneView probability) {
    if (ages_.view().size != probability.size) fill(ages_.resize(probability.size), 0);
    find_runs(probability);
    int largest = 0;
    for (const Run& run : runs_) largest = std::max(largest, run.is_person ? run.area : 0);

    int found = 0;
    for (int i = 0; i < std::ssize(runs_); ++i) {
        const Run& run = runs_[i];
        const Run& whole = runs_[root_of(i)];
        const bool is_sure = whole.probability >= sure * whole.area;
        const bool is_kept =
            run.is_person ? 4 * whole.area >= largest || (is_sure && 2 * whole.age >= oldest * whole.area)
                          : !whole.at_border && 50 * whole.area < largest &&
                                whole.probability > (255 - sure) * whole.area;
        std::uint8_t* row = probability.row(run.y);
        std::uint8_t* ages = ages_.view().row(run.y);
        if (is_kept != run.is_person) std::fill(row + run.begin, row + run.end, is_kept ? 255 : 0);
        if (is_kept || !run.is_person) {
            std::fill(ages + run.begin, ages + run.end, is_kept ? oldest : 0);
        } else {
            for (int x = run.begin; x < run.end; ++x) ages[x] = std::min(ages[x] + 1, oldest);
        }
        if (is_kept && is_sure) found += run.end - run.begin;
    }
    return 100 * found >= probability.size.width * probability.size.height;
}

}  // namespace gobo::vision
