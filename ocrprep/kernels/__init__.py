"""Numba kernels. Methods import them on first use, since importing Numba takes half a second."""
