#pragma once

#include "byte_plane.hpp"

namespace gobo::vision {

/// Takes the islands that come and go out of a video's mask, and fills its doubtful holes.
class IslandFilter {
public:
    /// In place. False if too little is left to be a person.
    bool operator()(PlaneView probability);

private:
    /// Pixels of a row on one side of one half. Those that touch are joined in a tree, whose root has the
    /// sums.
    struct Run {
        int y;
        int begin;
        int end;
        bool is_person;
        int parent;
        int area;
        int probability;
        int age;
        bool at_border;
    };

    void find_runs(PlaneView probability);
    int root_of(int run);

    std::vector<Run> runs_;
    /// For how many frames each pixel has been taken for a person's; the most, if it was kept.
    BytePlane ages_;
};

}  // namespace gobo::vision
