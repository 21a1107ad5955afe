"""Turn lists of formulas into a data set: normalised, without duplicates, and split without overlap."""

import argparse
from pathlib import Path

from unrender.cli.common import add_shard_option, add_workers_option


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "lists",
        nargs="*",
        type=Path,
        metavar="LIST",
        help="a formula a line, or NAME<tab>FORMULA in a .tsv; may be .xz",
    )
    add("-o", "--output", required=True, type=Path, metavar="DIR", help="the folder to write")
    for split, name in (("dev", "development"), ("test", "test")):
        text = f"{name} formulas or InkML folder, kept out of training; repeat for more (default: 1%% of the lists)"
        add(f"--{split}", action="append", default=[], type=Path, metavar="LIST", help=text)
    add("--im2latex", type=Path, metavar="DIR", help="the unpacked im2latex-100k release, with its pictures and splits")
    add("--handwriting", type=Path, metavar="DIR", help="labelled InkML files; the lists are respelt in their symbols")
    add("--photographs", type=Path, metavar="TABLE", help="a .tsv of labels, beside its photographs of handwriting")
    add("--model", type=Path, metavar="DIR", help="a model of handwriting, which finds the symbols in the photographs")
    add("--no-compile", action="store_true", help="quicker: keep formulas that TeX refuses, which training skips")
    add_shard_option(parser, "training formulas")
    add_workers_option(parser, "one for each core")
    parser.set_defaults(refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    if not (arguments.lists or arguments.im2latex or arguments.handwriting):
        arguments.refuse("give a LIST, --im2latex or --handwriting")
    if any(path.is_dir() for path in arguments.lists):
        arguments.refuse("a LIST is a file; a folder of InkML files to train on goes after --handwriting")
    if bool(arguments.photographs) != bool(arguments.model) or (arguments.photographs and not arguments.handwriting):
        arguments.refuse("--photographs and --model go together, and with --handwriting")
    from unrender.data import im2latex
    from unrender.data.build import Corpus, build, photographed_corpora, with_handwriting

    lists = {"train": arguments.lists, "dev": arguments.dev, "test": arguments.test}
    corpora = im2latex.corpora(arguments.im2latex) if arguments.im2latex else []
    corpora += [Corpus.from_list(split, path) for split, paths in lists.items() for path in paths]
    if arguments.handwriting:
        corpora = with_handwriting(corpora, arguments.handwriting)
    if arguments.photographs:
        corpora = photographed_corpora(arguments.photographs, arguments.model) + corpora
    # Every shard gets all held-out formulas, so that each can keep them out of its training split.
    corpora = [s._replace(entries=s.entries[arguments.shard]) if s.split == "train" else s for s in corpora]
    counts = build(corpora, arguments.output, arguments.workers, compiles=not arguments.no_compile)
    for split, count in reversed(counts["splits"].items()):
        print(f"{count:>9,}  {split}")
    for reason, count in counts["dropped"].items():
        print(f"{count:>9,}  dropped: {reason}")
    if counts["dropped"]:
        print(f"Each dropped formula is in {arguments.output / 'dropped.jsonl.gz'}, with its cause.")
    return 0
