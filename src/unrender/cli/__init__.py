"""The command line. Each command has a module with `configure(parser)` and `run(arguments)`."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

from unrender.cli.common import complain, discard
from unrender.errors import UnrenderError

_COMMANDS = ("serve", "mcp", "explain", "finetune", "dataset", "train", "eval")
_EXTRA_OF = {
    **dict.fromkeys(("torch", "onnx", "safetensors", "matplotlib", "fontTools", "playwright", "sacrebleu"), "train"),
    **dict.fromkeys(("fastapi", "starlette", "pydantic", "uvicorn", "python_multipart"), "serve"),
    "mcp": "mcp",
}


def main(argv: Sequence[str] | None = None) -> int:
    _prepare_streams()
    atexit.register(gc.freeze)  # Python's last collection would take a twentieth of one formula's run
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in _COMMANDS else ""
    module = importlib.import_module(f"unrender.cli.{command or 'read'}")
    parser = argparse.ArgumentParser(f"unrender {command}".strip(), description=module.__doc__, allow_abbrev=False)
    module.configure(parser)
    arguments = parser.parse_intermixed_args(words)
    warnings.filterwarnings("ignore", module="PIL")  # about size, which gets our own error, and odd metadata
    try:
        return int(module.run(arguments))
    except UnrenderError as error:
        complain(str(error))
    except ModuleNotFoundError as error:
        if not (extra := _EXTRA_OF.get((error.name or "").split(".")[0])):
            raise
        complain(f"{command} needs {error.name}, from the {extra} extra; in a clone, run: pip install '.[{extra}]'")
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            complain(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))
        discard(sys.stdout)
    except KeyboardInterrupt:
        return 130
    return 1


def _prepare_streams() -> None:
    """Put the null device in place of a closed stream, and write UTF-8 to pipes and files whatever the locale."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # in this order each gets its own descriptor, which an output file must not
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace", line_buffering=True)
