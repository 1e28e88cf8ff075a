"""The NumPy functions that CuPy has too, by the kernels that they launch. To add one, name it in its family."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from gputui.languages.python.cupy import estimates as e
from gputui.languages.python.cupy.numerics import REPLACEMENTS
from gputui.languages.python.cupy.routines import Family, routine

ARRAYS = (
    Family(
        e.elementwise,
        "arange linspace logspace eye identity tri indices triu_indices tril_indices diag_indices hamming hanning "
        "blackman bartlett kaiser fromiter frombuffer fromfile load loadtxt genfromtxt diag",
        on_device=0,
    ),
    Family(  # Most of these give a view, which launches nothing.
        e.copies,
        "reshape ravel flatten view transpose permute_dims matrix_transpose swapaxes moveaxis rollaxis squeeze "
        "expand_dims atleast_1d atleast_2d atleast_3d broadcast_to broadcast_arrays flip fliplr flipud rot90 diagonal "
        "split array_split hsplit vsplit dsplit real imag concatenate concat stack vstack hstack dstack column_stack "
        "append delete resize tile repeat roll pad diagflat meshgrid",
    ),
    Family(
        e.elementwise,
        "clip round around fix nan_to_num angle sinc i0 isposinf isneginf isreal iscomplex diff ediff1d gradient triu "
        "tril unravel_index ravel_multi_index select choose polyval packbits unpackbits unwrap vander ix_",
    ),
    Family(e.elementwise, "outer kron cross", on_device=2),
    Family(e.elementwise, "where", on_device=3),
    Family(e.elementwise, "isclose", on_device=0),
    Family(e.gather, "take_along_axis", on_device=2),
    Family(e.scatter, "put put_along_axis putmask place fill_diagonal", in_place=True),
    Family(e.masked, "nonzero flatnonzero argwhere extract compress trim_zeros", waits=True),
    Family(
        e.reduction,
        "sum prod mean min max amin amax argmin argmax any all count_nonzero ptp trace nansum nanprod nanmean nanmin "
        "nanmax nanargmin nanargmax",
    ),
    Family(e.variance, "var std nanvar nanstd"),
    Family(e.map_and_reduce, "allclose array_equal array_equiv", on_device=0),
    Family(e.map_and_reduce, "average vdot trapezoid"),
    Family(e.scan, "cumsum cumprod nancumsum nancumprod"),
    Family(e.sort, "sort argsort lexsort partition argpartition median nanmedian percentile quantile"),
    Family(e.sort, "unique union1d intersect1d setdiff1d setxor1d", waits=True),
    Family(e.search, "searchsorted digitize interp isin"),
    Family(e.histogram, "bincount histogram histogram2d histogramdd", waits=True),
    Family(e.product, "matmul dot tensordot inner", on_device=2),
    Family(e.product, "einsum cov corrcoef", on_device=0),
    Family(e.convolution, "convolve correlate", on_device=2),
    Family(e.factorisation(50_000), "polyfit"),
)
LINEAR_ALGEBRA = (
    Family(e.map_and_reduce, "norm"),
    Family(e.product, "matrix_power matmul"),
    Family(e.factorisation(800), "cholesky"),
    Family(e.factorisation(2100), "solve det slogdet", on_device=2),
    Family(e.factorisation(3000), "inv"),
    Family(e.factorisation(4200), "qr"),
    Family(e.factorisation(9500), "eigh eigvalsh"),
    Family(e.factorisation(50_000), "svd pinv lstsq matrix_rank cond eig eigvals"),
)
TRANSFORMS = (
    Family(e.transform(1), "fft ifft rfft irfft hfft ihfft"),
    Family(e.transform(2), "fft2 ifft2 rfft2 irfft2"),
    Family(e.transform(None), "fftn ifftn rfftn irfftn"),
    Family(e.copies, "fftshift ifftshift fftfreq rfftfreq"),
)


def _made(module: ModuleType, families: tuple[Family, ...]) -> dict[str, Callable[..., Any]]:
    return {
        name: routine(name, REPLACEMENTS.get(name) or getattr(module, name), family)
        for family in families
        for name in family.names.split()
    }


FUNCTIONS, LINALG, FFT = _made(np, ARRAYS), _made(np.linalg, LINEAR_ALGEBRA), _made(np.fft, TRANSFORMS)
