"""Numba decorators for the search's inner loops."""

from numba import njit

# Without Numba's runtime a kernel cannot allocate, but it also skips the atomic reference counting of
# each array argument, which otherwise takes most of the search's time.
compile_kernel = njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
compile_inline_kernel = njit(cache=True, nogil=True, _nrt=False, forceinline=True)  # type: ignore[call-overload]
