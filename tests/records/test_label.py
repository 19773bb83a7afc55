import pytest

from arena.records.label import Label


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("ada@12", Label("ada", 12)),
        ("ada", Label("ada")),
        ("./me@home/bot.py", Label("./me@home/bot.py")),
        ("docker://bot@sha256:12", Label("docker://bot@sha256:12")),
        ("@2", Label("@2")),
        ("ada@" + "9" * 5000, Label("ada@" + "9" * 5000)),
    ],
    ids=lambda value: str(value)[:30],
)
def test_only_a_number_after_the_last_at_sign_is_a_version(text, label):
    assert Label.parse(text) == label
    assert str(label) == text
