import openpyxl
import pytest


@pytest.fixture
def put(tmp_path, monkeypatch):
    """Writes text, bytes or a workbook's sheets to a file in the current folder, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def put(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            book = openpyxl.Workbook(write_only=True)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return name

    return put
