"""One pass of the network over one scaled image."""

from dataclasses import replace

from unrender.decoding.beam import beam_search
from unrender.decoding.greedy import greedy_search
from unrender.errors import UnrenderError
from unrender.latex.tokens import MAX_TOKENS
from unrender.pipeline.attempt import Attempt, Context
from unrender.pipeline.rescale import ScaledInput, with_encoding


def decode(context: Context, start: Attempt, longest: int = MAX_TOKENS) -> Attempt:
    """Search for the answer to an attempt's image, and return the attempt with that or with the error."""
    backend, attempt = context.backend, replace(start, answer=None, error=None, greedy=None, parts=())
    assert attempt.scaled
    try:
        attempt = replace(attempt, scaled=(scaled := with_encoding(backend, attempt.scaled)))
        assert scaled.encoded
        longest = min(longest, most_tokens(scaled))
        if backend.capabilities.has_greedy_loop:
            greedy = greedy_search(backend, scaled.encoded, longest)
            return replace(attempt, answer=greedy.answer, greedy=greedy)
        return replace(attempt, answer=beam_search(backend, scaled.encoded, context.beam, longest=longest)[0])
    except UnrenderError as error:
        return replace(attempt, error=error)


def most_tokens(scaled: ScaledInput) -> int:
    """A formula has far fewer tokens than cells with ink."""
    return min(2 * scaled.cells + 20, MAX_TOKENS)
