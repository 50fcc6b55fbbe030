"""Copy a library and what it needs from a conda prefix into an installed tree, with their licences.

Usage: bundle_conda.py CONDA_PREFIX INSTALL_PREFIX COMPONENT LIBRARY RUNTIME_FOLDER RUNTIME_LIBRARY...

The runtime libraries are those that the program must prefer to the system's. They go to lib/weir/RUNTIME_FOLDER,
and the rest to lib/weir/COMPONENT, where only the component's plugins look.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

# A process has one copy of each library. The program and the other plugins use the system's copy of these,
# which serves Arrow too.
LEFT_TO_THE_SYSTEM = ("libcurl.", "libz.", "libzstd.", "libbrotli")

NOTICE = """\
The libraries in lib/weir/{} and lib/weir/{} are conda-forge's builds, changed only in the prefix
that is written into some of them. Each is linked dynamically, and may be replaced. The folder licenses/ has,
for each package, the licence texts that came with it and the recipe that names its source code and patches.
The GNU licences are also at https://www.gnu.org/licenses/.
"""


def names_in(library: Path, tag: str) -> list[str]:
    listing = subprocess.run(["readelf", "--dynamic", library], check=True, capture_output=True, text=True)
    return re.findall(rf"\({tag}\).*\[(.+)\]", listing.stdout)


def needed_by(lib: Path, library: str) -> set[str]:
    found: set[str] = set()
    waiting = names_in(lib / library, "SONAME")
    while waiting:
        name = waiting.pop()
        if name not in found and (lib / name).exists() and not name.startswith(LEFT_TO_THE_SYSTEM):
            found.add(name)
            waiting += names_in(lib / name, "NEEDED")
    return found


def copy_library(conda: Path, name: str, folder: Path) -> None:
    """Conda writes its prefix into libraries, and OpenSSL would read its settings and certificates there.

    It becomes /usr/lib, which has the system's in ssl/. Slashes keep the length, so that nothing moves.
    """
    old = os.fsencode(conda)
    new = b"/usr/lib".ljust(len(old), b"/")
    if len(new) != len(old):
        sys.exit(f"{conda} is too short a path to be replaced in its libraries")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).unlink(missing_ok=True)  # A running program may have the old one mapped.
    (folder / name).write_bytes((conda / "lib" / name).read_bytes().replace(old, new))


def copy_licence(conda: Path, package: dict[str, Any], folder: Path) -> None:
    info = Path(package["extracted_package_dir"]) / "info"
    if not info.is_dir():
        print(f"warning: the licence of {package['name']} is left out, since {info} is gone", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    for text in filter(Path.is_file, (info / "licenses").rglob("*")):
        shutil.copyfile(text, folder / "-".join(text.relative_to(info / "licenses").parts))
    for recipe in ("meta.yaml", "rendered_recipe.yaml"):
        if (info / "recipe" / recipe).is_file():
            shutil.copyfile(info / "recipe" / recipe, folder / "recipe.yaml")
    for file in package["files"]:
        if file.startswith("share/licenses/"):
            shutil.copyfile(conda / file, folder / Path(file).name)


def copy_licences(conda: Path, libraries: set[str], notice: str, folder: Path) -> None:
    entries = [notice]
    for record in sorted((conda / "conda-meta").glob("*.json")):
        package = json.loads(record.read_bytes())
        if any(f"lib/{name}" in package["files"] for name in libraries):
            copy_licence(conda, package, folder / "licenses" / package["name"])
            entries.append(f"{package['name']} {package['version']} {package['build']}: {package['license']}")
    (folder / "copyright").write_text("\n".join(entries) + "\n")


def main(conda: Path, prefix: Path, component: str, library: str, runtime_folder: str, *runtime: str) -> None:
    libraries = needed_by(conda / "lib", library) | set(runtime)
    for name in libraries:
        copy_library(conda, name, prefix / "lib/weir" / (runtime_folder if name in runtime else component))
    copy_licences(conda, libraries, NOTICE.format(component, runtime_folder), prefix / f"share/doc/weir-{component}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
