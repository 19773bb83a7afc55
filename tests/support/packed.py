"""Archives, repositories and wheels, made as entrants and package authors make them."""

import io
import subprocess
import tarfile
import zipfile


def tar(files, mode="w"):
    """A tar's bytes. A value is a file's content, or the other fields of its header."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode=mode) as writing:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, dict):
                for field, value in content.items():
                    setattr(member, field, value)
                writing.addfile(member)
            else:
                member.size = len(content)
                writing.addfile(member, io.BytesIO(content))
    return archive.getvalue()


def link(target, kind=tarfile.SYMTYPE):
    return {"type": kind, "linkname": str(target)}


def zipped(files):
    """A zip's bytes, with no file marked as a program, as on Windows."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for name, content in files.items():
            writing.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def contents(folder, prefix=""):
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def git(folder, *arguments):
    command = [
        "git",
        "-C",
        folder,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        *arguments,
    ]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def publish_wheel(index, name, version, files=None, requires=()):
    """Add a wheel to a folder that uv can use as its only source of packages."""
    info = f"{name}-{version}.dist-info"
    needs = "".join(f"Requires-Dist: {each}\n" for each in requires)
    files = {
        **(files or {f"{name}.py": f"VERSION = {version!r}"}),
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{each},,\n" for each in (*files, f"{info}/RECORD"))
    publish(index, name, f"{name}-{version}-py3-none-any.whl", zipped(files))


def publish(index, name, file, content):
    folder = written(index / name, {file: content})
    links = (f'<a href="{path.name}">{path.name}</a>' for path in folder.glob(f"{name}-*"))
    (folder / "index.html").write_text("\n".join(links))
