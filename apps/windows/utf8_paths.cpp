// std::filesystem::path is meant to read narrow text as UTF-8, but GCC 12.2's makes a character of each byte
// (GCC bug 95048). The linker sends its call of std::codecvt<wchar_t, char>::do_in() here instead.

#include <windows.h>

#include <locale>

std::codecvt_base::result decode_utf8(const void* facet, std::mbstate_t& state, const char* from,
                                      const char* from_end, const char*& from_next, wchar_t* to,
                                      wchar_t* to_end, wchar_t*& to_next) asm("__wrap_" GOBO_DO_IN);

std::codecvt_base::result decode_utf8(const void*, std::mbstate_t&, const char* from, const char* from_end,
                                      const char*& from_next, wchar_t* to, wchar_t* to_end,
                                      wchar_t*& to_next) {
    const int count = MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to,
                                          static_cast<int>(to_end - to));
    from_next = from_end;
    to_next = to + count;
    return count > 0 || from == from_end ? std::codecvt_base::ok : std::codecvt_base::error;
}
