"""The command line. Each command has a module with `configure(parser)` and `run(arguments)`."""

import argparse
import contextlib
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

from unrender.cli.common import complain
from unrender.errors import UnrenderError

_COMMANDS = ("serve", "explain", "finetune", "dataset", "train", "eval")
_EXTRA_OF = {
    **dict.fromkeys(("torch", "onnx", "safetensors", "matplotlib", "playwright", "sacrebleu"), "train"),
    **dict.fromkeys(("fastapi", "starlette", "pydantic", "uvicorn", "python_multipart"), "serve"),
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in _COMMANDS else ""
    module = importlib.import_module(f"unrender.cli.{command or 'read'}")
    parser = argparse.ArgumentParser(f"unrender {command}".strip(), description=module.__doc__, allow_abbrev=False)
    module.configure(parser)
    arguments = parser.parse_intermixed_args(words)
    warnings.filterwarnings("ignore", module="PIL")  # about size, which gets our own error, and odd metadata
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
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
        with contextlib.suppress(io.UnsupportedOperation):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the final flush fails too
    except KeyboardInterrupt:
        return 130
    return 1
