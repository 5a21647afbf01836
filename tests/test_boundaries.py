import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_only_the_storage_package_runs_sql_or_takes_an_unguarded_connection():
    sources = [path for top in ("core", "desktop_app") for path in (ROOT / top).rglob("*.py")]
    using_sql = [
        path for path in sources if re.search(r"\.execute\w*\(|catalogue\.db\b", path.read_text("utf-8"))
    ]
    assert {path.relative_to(ROOT).parts[:2] for path in using_sql} == {("core", "storage")}
