"""Convert the LaTeX that clients send, apart from the threads that read pictures.

A long conversion would keep the interpreter's lock from every other request. It gets a
process of its own, which is this module run as a script.
"""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from unrender.errors import UnrenderError
from unrender.formats import convert

SECONDS = 20
_SHORT = 1000  # characters, which convert in less time than a process takes to start


class Converter:
    def __init__(self) -> None:
        self._short, self._long = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    async def convert(self, latex: str, format: str) -> str:
        pool, work = (self._short, convert) if len(latex) <= _SHORT else (self._long, _in_a_process)
        return await asyncio.wrap_future(pool.submit(work, latex, format))


def _in_a_process(latex: str, format: str) -> str:
    command, asked = [sys.executable, "-P", "-m", __name__], json.dumps([latex, format]).encode()
    try:
        reply = json.loads(
            subprocess.run(command, input=asked, capture_output=True, timeout=SECONDS, check=True).stdout
        )
    except subprocess.TimeoutExpired as error:
        raise UnrenderError(f"the formula takes more than {SECONDS} seconds to convert") from error
    except subprocess.CalledProcessError as error:
        raise UnrenderError(f"the conversion ended with status {error.returncode}") from error
    if "error" in reply:
        raise UnrenderError(reply["error"])
    return str(reply["text"])


def _main() -> None:
    try:
        reply = {"text": convert(*json.load(sys.stdin))}
    except UnrenderError as error:
        reply = {"error": str(error)}
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    _main()
