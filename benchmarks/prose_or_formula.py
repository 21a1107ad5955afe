"""How many pictures in each folder the web page takes for prose, and so reads as a document."""

import argparse
from pathlib import Path

from unrender.document.prose_check import is_prose
from unrender.errors import UnrenderError
from unrender.inputs.folders import is_picture_name
from unrender.inputs.image import open_opaque
from unrender.pipeline.recognizer import Recognizer
from unrender.reader import load_recognizer


def is_taken_for_prose(recognizer: Recognizer, path: Path) -> bool:
    try:
        answer = recognizer.read(path).answer
    except UnrenderError:
        return is_prose(None, None, lambda: open_opaque(path))
    return is_prose(answer.latex, answer.confidence, lambda: open_opaque(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    folders, recognizer = parser.parse_args().folders, load_recognizer()
    for folder in folders:
        verdicts = [is_taken_for_prose(recognizer, path) for path in folder.iterdir() if is_picture_name(path.name)]
        print(f"{folder.name}: {sum(verdicts)} of {len(verdicts)}")


if __name__ == "__main__":
    main()
