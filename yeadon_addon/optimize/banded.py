"""Normal equations in which each frame's unknowns meet only those of the two frames either side."""

import numpy as np

from ..mechanics.arrays import Array, IntArray, multiply, transposed

REACH = 2


class BandedSystem:
    """A sum of quadratic costs. `bands[d, f]` is the block between the frames f and f + d.

    The frames of a loop wrap around.
    """

    def __init__(self, frames: int, size: int, is_loop: bool) -> None:
        self.bands = np.zeros((REACH + 1, frames, size, size))
        self.gradient = np.zeros((frames, size))
        self.is_loop = is_loop

    def add(self, first: IntArray, jacobians: list[Array], weighted: list[Array], y: Array) -> None:
        """Residuals `y` (n, m), whose Jacobians (n, m, size) are by successive frames from `first`.

        `weighted` are the same Jacobians times the cost's curvature. No frame is `first` twice.
        """
        for early, jacobian in enumerate(jacobians):
            frames, turned = (first + early) % len(self.gradient), transposed(jacobian)
            self.gradient[frames] += multiply(turned, y)
            for late in range(early, len(jacobians)):
                self.bands[late - early, frames] += turned @ weighted[late]

    def add_diagonal(self, first: IntArray, stencil: Array, weights: Array, y: Array) -> None:
        """Residuals `y` (n, size) that are `weights` times one `stencil` over each unknown."""
        diagonal = np.arange(y.shape[1])
        for early, factor in enumerate(stencil):
            frames = (first + early) % len(self.gradient)
            self.gradient[frames] += factor * weights * y
            for late in range(early, len(stencil)):
                entries = factor * stencil[late] * weights**2
                self.bands[late - early, frames[:, None], diagonal, diagonal] += entries

    def step(self, damping: Array) -> Array:
        """The step (frames, size) to the least cost, with `damping` added to the diagonal."""
        frames, size = self.gradient.shape
        places, width = np.arange(frames), REACH
        if self.is_loop:  # folded in two, a ring is a band of twice the width
            places, width = np.minimum(2 * places, 2 * (frames - places) - 1), 2 * REACH
        count = -(-frames // width)
        # Groups of frames, each with its own block and the one that joins it to the next.
        rows = np.zeros((count * width, size, 2 * width, size))
        rows[np.arange(len(rows)), :, np.arange(len(rows)) % width] = np.eye(size)
        rows[places, :, places % width] = self.bands[0] + damping[..., None] * np.eye(size)
        for distance in range(1, REACH + 1):
            own = np.arange(frames if self.is_loop else frames - distance)
            near, far, blocks = (
                places[own],
                places[(own + distance) % frames],
                self.bands[distance, own],
            )
            for row, column, block in (near, far, blocks), (far, near, transposed(blocks)):
                offset = column - row // width * width
                rows[row[offset >= 0], :, offset[offset >= 0]] += block[offset >= 0]
        right = np.zeros((count * width, size))
        right[places] = -self.gradient
        whole = width * size
        solved = _tridiagonal(rows.reshape(count, whole, 2 * whole), right.reshape(count, whole))
        return solved.reshape(-1, size)[places]


def _tridiagonal(rows: Array, right: Array) -> Array:
    """Block elimination. `rows` (n, k, 2k) hold the diagonal blocks and those to their right."""
    size, eliminated = right.shape[1], []
    carried = np.zeros((size, size + 1))
    for row, part in zip(rows, right, strict=True):
        onward = np.column_stack([row[:, size:], part - carried[:, -1]])
        eliminated.append(np.linalg.solve(row[:, :size] - carried[:, :-1], onward))
        carried = row[:, size:].T @ eliminated[-1]
    solution, following = np.empty_like(right), np.zeros(size)
    for group in reversed(range(len(rows))):
        following = solution[group] = (
            eliminated[group][:, -1] - eliminated[group][:, :-1] @ following
        )
    return solution
