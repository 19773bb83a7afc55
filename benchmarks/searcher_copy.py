"""A copy of `searcher` in which four constants are options. Building it needs Rust."""

import re
import shutil
from pathlib import Path

from arena.files.shipped import shipped

CONSTANTS = {
    "BENEFIT_OF_THE_DOUBT": "search.rs",
    "CAUTION": "forecast.rs",
    "DISAGREEMENT": "forecast.rs",
    "SWING": "outlook.rs",
}
_READ = (
    "static {0}: std::sync::LazyLock<f64> = "
    'std::sync::LazyLock::new(|| std::env::var("ARENA_OPTION_{0}").unwrap().parse().unwrap());'
)


def searcher_copy(folder: Path, simulations: int) -> Path:
    """Write the copy, or keep the source that the folder has, and return the folder."""
    original, is_new = shipped("reference_bots") / "searcher", not folder.exists()
    if is_new:
        shutil.copytree(original, folder, ignore=shutil.ignore_patterns("target"))
    defaults = ""
    for name, file in CONSTANTS.items():
        declared = rf"const {name}: f64 = ([\d.]+);"
        defaults += f"{name.lower()} = {re.search(declared, (original / 'src' / file).read_text())[1]}\n"
        if is_new:
            source = re.sub(rf"(?<!const )\b{name}\b", f"*{name}", (folder / "src" / file).read_text())
            (folder / "src" / file).write_text(re.sub(declared, _READ.format(name), source))
    manifest = (original / "bot.toml").read_text()
    manifest = manifest.replace('/searcher"]', f'/searcher", "--simulations", "{simulations}"]')
    (folder / "bot.toml").write_text(f"{manifest}\n[options]\n{defaults}")
    return folder
