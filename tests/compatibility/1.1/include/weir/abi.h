/* The boundary between weir and a plugin. It is plain C, and these headers are its specification.
 *
 * Rules that hold for every declaration, unless its comment says otherwise:
 *
 * Growth     A struct that begins with `size` only grows at its end, past any padding. Whoever fills one in
 *            sets `size` to sizeof the struct, and whoever reads one takes the members that lie beyond it for
 *            zero. No other struct ever changes, and nor does an optional table: it gets a new revision.
 * Lifetime   A pointer passed to a function is borrowed until that function returns.
 * Ownership  Whoever allocates frees. An ArrowArray or ArrowSchema passed by a non-const pointer may be
 *            moved from, as Arrow defines it; the caller releases what is left. One that is to be filled in
 *            starts released, and the caller releases it even after a failure.
 * Threads    Calls on one instance never overlap, and each happens after the one before, though not always
 *            on the same thread. The functions of a weir_host may be called from any thread at any time;
 *            those of a request, an output or a weir_error only on the thread that was given it.
 * Text       UTF-8, but for a path, which on POSIX may be any bytes. Names and paths end with a NUL; a
 *            weir_text may hold one.
 * Failure    No exception or longjmp crosses. A function that returns WEIR_FAILED has first told its
 *            weir_error why. Only a function that can emit rows, and a file's `read`, may return WEIR_ENOUGH.
 */
#ifndef WEIR_ABI_H
#define WEIR_ABI_H

#include <weir/abi/bounds.h>
#include <weir/abi/changes.h>
#include <weir/abi/destination.h>
#include <weir/abi/file_system.h>
#include <weir/abi/files.h>
#include <weir/abi/follow.h>
#include <weir/abi/forecast.h>
#include <weir/abi/gather.h>
#include <weir/abi/host.h>
#include <weir/abi/plugin.h>
#include <weir/abi/shards.h>
#include <weir/abi/source.h>
#include <weir/abi/state.h>
#include <weir/abi/tables.h>
#include <weir/abi/transform.h>
#include <weir/abi/values.h>

#endif
