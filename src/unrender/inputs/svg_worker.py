"""The process behind `svg.draw`: an SVG on stdin, a PNG on stdout. It is run as a script."""

import json
import sys

import resvg_py

_MEMORY = 2 * 2**30  # a small file can ask for any amount, with filters or with a picture inside it


def main() -> None:
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    (zoom,) = json.loads(sys.argv[1])
    svg = sys.stdin.buffer.read().decode()
    sys.stdout.buffer.write(resvg_py.svg_to_bytes(svg, zoom=zoom, dpi=96, skip_system_fonts=True))


if __name__ == "__main__":
    main()
