import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent.parent


@pytest.mark.parametrize("page", ["README.md", "docs/guides/python.md"])
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("visit.csv").write_text("Site,Hits\nexample.org,42\nexample.com,8\n")
    blocks = re.findall(r"```python\n(.*?)```", (CHECKOUT / page).read_text(), re.DOTALL)
    exec("\n".join(blocks), {})
    assert re.search(r"example.org +42", capsys.readouterr().out)
