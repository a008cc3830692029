import pytest


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="plays.txt"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return saved
