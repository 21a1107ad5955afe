"""Train a network from a recipe. Run the same command again to resume from the last checkpoint."""

import argparse
from dataclasses import replace
from pathlib import Path

from unrender.cli.common import add_workers_option, minutes


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", type=Path, metavar="RECIPE", help="a TOML file, such as recipes/default.toml")
    add("--data", required=True, action="append", type=Path, metavar="DIR", help="a data set; repeat for its shards")
    add("-o", "--output", type=Path, metavar="DIR", help="the run's folder (default: runs/NAME, after the recipe)")
    add("--minutes", type=minutes, metavar="M", help="the whole run's time budget, in place of the recipe's")
    add("--init", type=Path, metavar="DIR", help="start from this model's weights and vocabulary")
    add("--teacher", type=Path, metavar="DIR", help="learn from this model's probabilities too")
    add("--bundle", type=Path, metavar="FILE", help="do not train, but pack what training needs into a .tar.xz")
    add_workers_option(parser, "one for each GPU, or else for each core, up to 8")


def run(arguments: argparse.Namespace) -> int:
    from unrender.training.bundle import write_bundle
    from unrender.training.recipe import load_recipe
    from unrender.training.run import Run, train

    recipe = load_recipe(arguments.recipe)
    if arguments.bundle:
        write_bundle(recipe.data, arguments.data, arguments.bundle)
        print(arguments.bundle)
        return 0
    if arguments.minutes:
        recipe = replace(recipe, training=replace(recipe.training, minutes=arguments.minutes))
    folder = arguments.output or Path("runs", arguments.recipe.stem)
    if model := train(
        Run(recipe, arguments.data, folder, arguments.workers, arguments.init, teacher=arguments.teacher)
    ):
        print(model)
    return 0
