"""Each shell is asked what it would offer, and must offer what the help lists."""

import re
import shutil
import subprocess

import pytest

BASH = """source ./script; read -ra COMP_WORDS <<<"$1"; [[ $1 == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_ogive ogive "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\\n' "${COMPREPLY[@]}"
"""
# zsh completes only at a terminal. Tab is set to insert every match, for `ogive` to print.
ZSH = """zmodload zsh/zpty; zpty shell zsh -f -i
zpty -w shell 'PS1=; autoload compinit; compinit -D -u; source ./script'
zpty -w shell 'ogive() { print -l "<"$^@">" }'
zpty -w shell 'zstyle ":completion:*" completer _all_matches _complete'
zpty -w shell 'zstyle ":completion:*" insert true; print RE""ADY'
zpty -r shell text '*READY*'
zpty -w shell "$1"$'\\t'; zpty -w shell 'print EN""DED'
zpty -r shell text '*ENDED*'; print -r -- $text
"""


def offers(ogive, shell, line):
    if shutil.which(shell) is None:
        pytest.skip(f"{shell} is not installed")
    ogive.write("script", ogive("completion", shell).stdout)
    command = {
        "bash": ["bash", "--norc", "-c", BASH, "bash", line],
        "zsh": ["zsh", "-f", "-c", ZSH, "zsh", line],
        "fish": ["fish", "--no-config", "-c", "source ./script; complete -C $argv[1]", line],
    }[shell]
    text = subprocess.run(
        command, cwd=ogive.folder, capture_output=True, text=True, check=True, timeout=60
    ).stdout
    if shell == "zsh":
        return set(re.findall(r"<([\w.-]+)=?>", text)) - set(line.split())
    return {offer.split("\t")[0] for offer in text.splitlines() if offer}


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_commands_flags_and_values_are_offered(ogive, shell):
    assert offers(ogive, shell, "ogive e") == {"evaluate", "estimate", "export"}
    options = ogive("train", "--help").stdout
    flags = re.findall(r"--[\w-]+", " ".join(re.findall(r"^  (-\S+(?: --\S+)?)", options, re.M)))
    assert offers(ogive, shell, "ogive train data.csv --") == set(flags)
    assert offers(ogive, shell, "ogive compare --solver n") == {"newton", "newton-cg"}
    assert offers(ogive, shell, "ogive train --model l") == {"logistic", "linear"}
    assert offers(ogive, shell, "ogive export --to ") == {"onnx", "liblinear"}
    assert offers(ogive, shell, "ogive completion ") == {"bash", "zsh", "fish"}
    if shell != "bash":  # It leaves files to Readline.
        assert offers(ogive, shell, "ogive train --test scr") == {"script"}


def test_an_unknown_shell_is_bad_usage(ogive):
    assert "bash, zsh, fish" in ogive.error("completion", "csh", status=2)
