"""Lets dbt use its last parse only for an unchanged project: a partial one can lose a test."""

import hashlib
import os
import re
from pathlib import Path

from olist_pipeline.declaration import read_yaml
from olist_pipeline.paths import DBT_TARGET_DIR, PROJECT_DIR

_KINDS = ("function", "macro", "model", "seed", "snapshot", "test")
_DEFAULT_FOLDERS = {kind: [f"{kind}s"] for kind in _KINDS} | {"analysis": ["analyses"], "docs": []}


def discard_stale_parse() -> None:
    stamp, fingerprint = DBT_TARGET_DIR / "project.sha256", _fingerprint()
    if not stamp.is_file() or stamp.read_bytes() != fingerprint:
        DBT_TARGET_DIR.mkdir(parents=True, exist_ok=True)
        (DBT_TARGET_DIR / "partial_parse.msgpack").unlink(missing_ok=True)
        stamp.write_bytes(fingerprint)


def _fingerprint() -> bytes:
    """Of every file that dbt reads, and of the environment variables that they name."""
    with read_yaml("dbt_project.yml") as project:
        folders = [project.get("packages-install-path", "dbt_packages")]
        for kind, usual in _DEFAULT_FOLDERS.items():
            folders += project.get(f"{kind}-paths", usual)
    paths = [*PROJECT_DIR.glob("*.yml"), PROJECT_DIR / ".dbtignore"]
    paths += [path for folder in folders for path in (PROJECT_DIR / folder).rglob("*")]
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, paths)):
        content = path.read_bytes()
        names = re.findall(rb"""env_var\(\s*['"](\w+)""", content)
        values = [os.environ.get(name.decode()) for name in names]
        digest.update(ascii((os.path.relpath(path, PROJECT_DIR), values)).encode() + content)
    return digest.hexdigest().encode()
