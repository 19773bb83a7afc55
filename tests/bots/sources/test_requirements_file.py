"""A `requirements.txt`, as the usual tools write one."""

import pytest

from arena.bots.images.package_refusals import require_allowed
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.requirements_file import lines_for_this_machine, named_packages
from arena.user_messages.errors import InputError
from tests.support.packed import written

HASHES = f" \\\n    --hash=sha256:{'a' * 64} \\\n    --hash=sha256:{'b' * 64}\n"
CONDA = "six @ file:///tmp/build/80754af9/six_1644875935023/work\n"
EDITABLE = "# Editable install with no version control (spades-arena==0.1.0)\n-e /home/ada/arena\n"


def named(folder, content, note=lambda _: None):
    return list(named_packages(written(folder, {"requirements.txt": content}), "ada", note).values())


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        pytest.param("six==1.16.0\r\n".encode("utf-16"), "six==1.16.0", id="PowerShell"),
        pytest.param("# déjà vu\r\nSix\r\n".encode("cp1252"), "six", id="an old code page"),
        pytest.param(
            f"#\n# pip-compile\n#\nsix==1.16.0{HASHES}    # via -r r.in\n", "six==1.16.0", id="hashes"
        ),
        pytest.param(f'six==1.16.0 ; os_name != "x"{HASHES}', 'six==1.16.0; os_name != "x"', id="poetry"),
        pytest.param("-i https://example.invalid/simple\nsix\n", "six", id="pipenv"),
        pytest.param(CONDA, "six", id="conda"),
        pytest.param(f"{EDITABLE}six", "six", id="editable"),
        pytest.param("-e file:///C:/Users/ada/arena\n-e .\nsix", "six", id="uv"),
        pytest.param("-e git+https://example.invalid/a@1f#egg=spades_arena\nsix", "six", id="a clone"),
    ],
)
def test_what_a_usual_tool_writes_becomes_names_and_versions(tmp_path, content, expected):
    assert list(map(str, named(tmp_path, content))) == [expected]


def test_a_line_that_is_not_used_is_named(tmp_path):
    named(tmp_path, "six\n--extra-index-url https://example.invalid\n-e ./mine", (notes := []).append)
    assert notes[0].startswith("Lines 2, 3 are not used")


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("-r more.txt", "put that file's lines in its place"),
        *((each, "write only the package's name") for each in ("./local", "x-1-py3-none-any.whl")),
        ("x @ https://example.invalid/x.whl", "write only the package's name"),
        ("-e git+https://example.invalid/x", "write only the package's name"),
        ("six --no-binary :all:", "write one on each line"),
        ("numpy=1.26.4=py311h64a7726_0", "the output of `pip freeze`"),
        ("numpy=2.1", "write numpy==2.1"),
        ("pip install numpy", "write only numpy"),
    ],
)
def test_any_other_line_is_named_with_its_remedy(tmp_path, line, remedy):
    with pytest.raises(InputError) as raised:
        named(tmp_path, f"six==1.16.0{HASHES}{line}\n")
    assert f"line 4 ({line})" in str(raised.value)
    assert remedy in str(raised.value)


def test_a_trusted_bot_loses_only_the_paths_of_another_machine(tmp_path):
    own = ["-e ./lib", f"lib @ {(tmp_path / 'lib').as_uri()}", "-r more.txt"]
    lines = f"{CONDA}{EDITABLE}-e /home/ada/other\n" + "\n".join(own)
    written(tmp_path, {"requirements.txt": lines.encode("utf-16"), "lib/setup.py": ""})
    assert lines_for_this_machine(tmp_path) == ["six", *own]


def test_an_organiser_chooses_which_packages_are_allowed(tmp_path):
    wanted = named(tmp_path, "Scikit_Learn<2\nsix\nnumpy[all]\ntorch")
    with pytest.raises(InputError, match=r"asks for six, numpy\[all\], which .* allows scikit-learn, numpy"):
        require_allowed(wanted, Sandbox(packages=["scikit-learn", "numpy"], torch="cpu"), "ada")
