# Shows the game of life by rolls, by one fused kernel, and by an ElementwiseKernel with a raw board.
import cupy as cp

n = 1500
start = (cp.arange(n * n, dtype=cp.uint32) ** 2 // 7 % 3 == 0).astype(cp.uint8).reshape(n, n)
step = cp.ElementwiseKernel(
    "raw uint8 board, int32 n",
    "uint8 next",
    """
    int row = i / n, column = i % n, around = -board[i];
    for (int down = n - 1; down <= n + 1; ++down)
        for (int right = n - 1; right <= n + 1; ++right) around += board[(row + down) % n * n + (column + right) % n];
    next = around == 3 || (around == 2 && board[i]);
    """,
    "step",
)


@cp.fuse()
def survives(board, around):
    return (around == 3) | ((around == 2) & (board == 1))


by_rolls = by_kernel = start
for _ in range(2):
    around = sum(cp.roll(by_rolls, (down, right), (0, 1)) for down in (-1, 0, 1) for right in (-1, 0, 1)) - by_rolls
    by_rolls = survives(by_rolls, around).astype(cp.uint8)
    by_kernel = step(by_kernel, n, cp.empty_like(start))
print("alive", int(by_rolls.sum()), "and both agree:", bool(cp.array_equal(by_rolls, by_kernel)))
