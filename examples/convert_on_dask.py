"""Convert a folder of documents to Markdown on a Dask cluster, whose workers all see both folders.

Dask gives the documents of a worker that dies to another. A file appears only once it is whole, so a second run does
only what is missing.
"""

import argparse
import sys
from pathlib import Path

from dask.distributed import Client, LocalCluster, as_completed

import unrender

SUFFIXES = {".pdf", ".tif", ".tiff", ".png", ".jpg", ".jpeg"}


def convert(source: Path, target: Path, reader: unrender.Reader) -> list[str]:
    """Run on a worker. Returns what went wrong on single pages."""
    document = reader.read_document(source)
    target.parent.mkdir(parents=True, exist_ok=True)
    document.save(target)
    return [f"page {block.page}: {block.error}" for block in document.blocks if block.error]


def convert_folder(client: Client, folder: Path, output: Path) -> bool:
    """Returns whether all was read."""
    reader = unrender.Reader(threads=1)  # its pickle is tiny, and each worker loads the model once
    sources = {}
    for source in sorted(folder.rglob("*")):
        target = output / f"{source.relative_to(folder)}.md"
        if source.suffix.lower() in SUFFIXES and not (source.is_relative_to(output) or target.exists()):
            sources[client.submit(convert, source, target, reader, pure=False)] = source
    is_whole = True
    for done in as_completed(sources):
        for fault in [done.exception()] if done.status == "error" else done.result():
            print(f"{sources[done]}: {fault}", file=sys.stderr)
            is_whole = False
    return is_whole


def local_cluster(workers: int | None = None) -> LocalCluster:
    """A process for each core, which only this computer can reach."""
    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    return LocalCluster(n_workers=workers, threads_per_worker=1, **private)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--scheduler", help="such as tcp://10.0.0.1:8786 (default: a cluster on this computer)")
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    with Client(arguments.scheduler or local_cluster()) as client:
        sys.exit(not convert_folder(client, arguments.folder.resolve(), arguments.output.resolve()))
