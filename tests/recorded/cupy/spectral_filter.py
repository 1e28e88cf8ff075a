# Shows a low-pass filter by two-dimensional Fourier transforms.
import cupy as cp

n = 1024
y, x = cp.meshgrid(cp.arange(n, dtype=cp.float32), cp.arange(n, dtype=cp.float32), indexing="ij")
image = cp.sin(x * (2 * cp.pi * 3 / n)) + 0.5 * cp.cos(y * (2 * cp.pi * 200 / n)) + 2
frequencies = cp.fft.fftfreq(n).astype(cp.float32)
kept = cp.hypot(frequencies[:, None], frequencies) < 0.1
smooth = cp.fft.ifft2(cp.fft.fft2(image) * kept).real
print(smooth.dtype, f"from {float(smooth.min()):.3f} to {float(smooth.max()):.3f}")
