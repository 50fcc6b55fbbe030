// How the functions and statics of these headers are compiled.
#pragma once

#include <version>

// WEIR_APART stands for `inline` on a function that is called at most a few times for each chunk, where a
// copy in each caller would cost the compiler's time for nothing. weir's own build has GCC compile these
// functions once, in sdk/compiled.cpp. The files that link them then make no code of them (gnu_inline), and
// don't even study them (O0). A file that lays the standard library's types out otherwise keeps its own.
#if defined(WEIR_DETAIL_COMPILES_SDK)
#define WEIR_APART [[gnu::noinline, gnu::used]] inline
#elif defined(WEIR_DETAIL_LINKS_SDK) && _GLIBCXX_USE_CXX11_ABI && !defined(_GLIBCXX_DEBUG)
#define WEIR_APART [[gnu::gnu_inline, gnu::optimize("O0")]] inline
#else
#define WEIR_APART [[gnu::noinline]] inline
#endif

// Keeps a static of these headers from being merged with its namesake in a plugin of another SDK version,
// which the GNU loader does even to libraries that are loaded locally.
#ifdef _WIN32
#define WEIR_DETAIL_LOCAL
#else
#define WEIR_DETAIL_LOCAL [[gnu::visibility("hidden")]]
#endif
