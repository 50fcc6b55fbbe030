// Before 12.3, GCC's std::filesystem::path gives its text as UTF-8 but takes it as Latin-1 (GCC's bug 95048),
// so a name doesn't survive the way there and back. The linker puts this in place of the function at fault,
// std::codecvt<wchar_t, char, mbstate_t>::do_in.
#include <codecvt>
#include <locale>

extern "C" std::codecvt_base::result WEIR_WRAPPER(const void* /*facet*/, std::mbstate_t& state,
                                                  const char* from, const char* from_end,
                                                  const char*& from_next, wchar_t* to, wchar_t* to_end,
                                                  wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end, to_next);
}
