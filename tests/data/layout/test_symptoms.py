# ruff: noqa: RUF001
import pytest

from pmml_assoc import DataError, read_transactions
from pmml_assoc.data.layout import traces
from pmml_assoc.data.sources import text as text_files
from tests.data.examples import read


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r"])
@pytest.mark.parametrize(
    "text",
    [
        "молоко,хлеб\nхлеб\n",
        "чай,сыр\nсыр\n",
        "order_id,item\n1,Чай Lipton\n1,Cola\n2,Cola\n",
        "id,чай,сыр\n1,1,0\n2,0,1\n3,1,1\n",
    ],
)
def test_cyrillic_does_not_pass_for_windows_1252(text, encoding):
    with pytest.raises(DataError, match="give encoding"):
        read_transactions(text.encode(encoding))
    assert list(read_transactions(text.encode(encoding), encoding=encoding)) == list(read(text))


def test_western_words_with_many_accents_are_windows_1252():
    names = ["Größe", "jää", "pão à la crème", "½ kg", "€€"]
    assert list(read_transactions(f"{','.join(names)}\njää\n".encode("cp1252"))) == [sorted(names), ["jää"]]


def test_ids_that_restart_far_apart_show_in_a_sample_of_them(monkeypatch):
    monkeypatch.setattr(text_files, "BLOCK", 256)
    monkeypatch.setattr(traces, "_IDS_KEPT", 10)
    days, items = ("2024-01-01", "2024-01-02"), ("tea", "jam")
    rows = [f"{order},{day},{item}\n" for day in days for order in range(200) for item in items]
    with pytest.raises(DataError, match="more than one 'date'"):
        read("order_id,date,item\n" + "".join(rows))
    assert len(read("order_id,date,item\n" + "".join(rows[:400]))) == 200
