// Calls GNU libiconv in the iconv.dll that lies beside the program.
//
// That DLL sets the errno of Microsoft's Universal C Runtime, which MinGW's programs don't see, so it is
// copied across. The DLL is loaded when first needed: a plugin that imported it wouldn't find it from its own
// folder.
#include <windows.h>

#include <cerrno>

#include "iconv.h"

namespace {

template <class Function>
Function* find(const wchar_t* library, const char* name) {
  const HMODULE module = LoadLibraryExW(library, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return module ? reinterpret_cast<Function*>(GetProcAddress(module, name)) : nullptr;
}

struct Library {
  decltype(iconv_open)* open = find<decltype(iconv_open)>(L"iconv.dll", "libiconv_open");
  decltype(iconv)* convert = find<decltype(iconv)>(L"iconv.dll", "libiconv");
  decltype(iconv_close)* close = find<decltype(iconv_close)>(L"iconv.dll", "libiconv_close");
  int* (*error)() = find<int*()>(L"ucrtbase.dll", "_errno");
};

const Library& library() {
  static const Library loaded;
  return loaded;
}

template <class Result>
Result with_errno(Result result) {
  errno = *library().error();  // The two runtimes number their errors alike.
  return result;
}

}  // namespace

iconv_t iconv_open(const char* to, const char* from) {
  if (library().open) return with_errno(library().open(to, from));
  errno = ENOSYS;
  return reinterpret_cast<iconv_t>(-1);
}

size_t iconv(iconv_t converter, char** in, size_t* in_left, char** out, size_t* out_left) {
  return with_errno(library().convert(converter, in, in_left, out, out_left));
}

int iconv_close(iconv_t converter) { return library().close(converter); }
