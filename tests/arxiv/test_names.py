import pytest

from peer_revenue.arxiv.authors import NameParts, split_name


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Emmy A. Noether", ("Noether", "Emmy A.")),
        ("Tobin Quarrel Jr", ("Quarrel", "Tobin", "Jr")),
        ("Ada van der Nemo, III", ("van der Nemo", "Ada", "III")),
        ("Ada De La Nemo", ("De La Nemo", "Ada")),
        ("Di Nemo", ("Nemo", "Di")),
        ("Ada B. Le", ("Le", "Ada B.")),
        ("Min Do Nemo", ("Nemo", "Min Do")),
        ("Ana do Nemo", ("do Nemo", "Ana")),
        ("José Nemo y Vega", ("Nemo y Vega", "José")),
        ("Rui A. Nemo Filho", ("Nemo Filho", "Rui A.")),
        ("Rui A. Neto", ("Neto", "Rui A.")),
        ("Xu “Chris” Nemo", ("Nemo", "Xu")),
        ("Ada van ‘t Nemo", ("van ‘t Nemo", "Ada")),
        ("Mei Lun (梅伦)", ("Lun", "Mei")),
        ("Qing Ai", ("Ai", "Qing")),
    ],
)
def test_a_person_is_split(name, parts):
    assert split_name(name) == NameParts(*parts)


@pytest.mark.parametrize(
    "name",
    ["Shanghai AI Lab", "Quillon AI", "the ZED collaboration", "Team Nemo", "NEMO", "王小雨", "(梅伦)", ""],
)
def test_a_group_or_a_single_name_stays_whole(name):
    assert split_name(name) == NameParts(name)
