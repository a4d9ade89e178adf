#pragma once

/// Glyphs of Fork Awesome.
namespace gobo::studio::icon {

inline constexpr const char* camera = "\uf030";
inline constexpr const char* check = "\uf00c";
inline constexpr const char* close = "\uf00d";
inline constexpr const char* copy = "\uf24d";
inline constexpr const char* dot = "\uf111";
inline constexpr const char* down = "\uf078";
inline constexpr const char* download = "\uf019";
inline constexpr const char* file = "\uf016";
inline constexpr const char* film = "\uf008";
inline constexpr const char* folder = "\uf07b";
inline constexpr const char* help = "\uf059";
inline constexpr const char* link = "\uf0c1";
inline constexpr const char* microphone = "\uf130";
inline constexpr const char* minus = "\uf068";
inline constexpr const char* mirror = "\uf0ec";
inline constexpr const char* more = "\uf141";
inline constexpr const char* music = "\uf001";
inline constexpr const char* open = "\uf07c";
inline constexpr const char* pause = "\uf04c";
inline constexpr const char* play = "\uf04b";
inline constexpr const char* plug = "\uf1e6";
inline constexpr const char* plus = "\uf067";
inline constexpr const char* pointer = "\uf245";
inline constexpr const char* redo = "\uf01e";
inline constexpr const char* right = "\uf054";
inline constexpr const char* save = "\uf0c7";
inline constexpr const char* screen = "\uf108";
inline constexpr const char* search = "\uf002";
inline constexpr const char* speaker = "\uf028";
inline constexpr const char* split = "\uf0db";
inline constexpr const char* sun = "\uf185";
inline constexpr const char* terminal = "\uf120";
inline constexpr const char* undo = "\uf0e2";
inline constexpr const char* up = "\uf148";
inline constexpr const char* warning = "\uf071";
inline constexpr const char* webcam = "\uf03d";

}  // namespace gobo::studio::icon
