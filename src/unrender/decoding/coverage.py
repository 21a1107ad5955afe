"""Find the ink that an answer has not read."""

import numpy as np

from unrender.runtime.backend import Decoder, DecoderState, Encoded

_SEEN = 0.1  # of one token's attention
_NEAR = 2  # cells


def unread_rows(backend: Decoder, encoded: Encoded, state: DecoderState, beam: int = 0) -> list[int]:
    """List the row of each cell near which no glyph was written; none if the model does not keep count."""
    if (coverage := backend.coverage(state)) is None:
        return []
    rows, columns = encoded.places.astype(np.intp).T
    seen = np.zeros((rows.max() + 1 + 2 * _NEAR, columns.max() + 1 + 2 * _NEAR), np.bool_)
    reach, read = np.arange(2 * _NEAR + 1), coverage[beam] > _SEEN
    seen[(rows[read, None] + reach)[:, :, None], (columns[read, None] + reach)[:, None]] = True
    return rows[~seen[rows + _NEAR, columns + _NEAR]].tolist()
