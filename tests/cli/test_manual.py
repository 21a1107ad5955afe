import re

import pytest

COMMANDS = ["serve", "mcp", "explain", "eval", "dataset", "train", "finetune"]
FLAG = re.compile(r"(?<![\w-])--?[a-z][\w-]*")


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_a_command_offers_every_flag_that_the_manual_gives_it(cli, repository, command):
    manual = "".join(path.read_text() for path in [repository / "README.md", *repository.glob("docs/*.md")])
    calls = re.findall(rf"(?:^    |`)unrender (?:({'|'.join(COMMANDS)}) )?([^#|&`\n]*)", manual, re.MULTILINE)
    named = {flag for name, words in calls if name == command for flag in FLAG.findall(words)}
    status, out, _ = cli(*command.split(), "--help")
    assert named and (status, named - set(FLAG.findall(out))) == (0, set())
