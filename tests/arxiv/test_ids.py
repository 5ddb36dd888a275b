import pytest

from peer_revenue.arxiv.ids import ids_in, why_impossible


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Nemo et al., preprint 2510.26730v2 (2025), and 0704.0171.", ["2510.26730", "0704.0171"]),
        ("https://reader.example/arxiv/2510.26730/notes", ["2510.26730"]),
        ("Downloads/nemo_2510.26730v1.pdf", ["2510.26730"]),
        ("doi:10.48550/arXiv.2510.26730", ["2510.26730"]),
        ("doi:10.48550/arXiv.math/0309136", ["math/0309136"]),
        ("arxiv.org/abs/Math.GT/0309136 and hep-th/9711200", ["math/0309136", "hep-th/9711200"]),
        ("10.1109/QUILL.2509.00135", []),
        ("https://doi.org/10.1109%2FQUILL.2509.00135 is 2509.00136", ["2509.00136"]),
        ("https://publisher.example/document/9101234", []),
        ("12509.00135, 2509.001356, 1.2509.00135 and 2025.1234", []),
    ],
)
def test_ids_are_found_in_running_text_and_not_in_other_numbers(text, ids):
    assert ids_in(text) == ids


def test_an_id_has_the_form_of_its_month():
    assert not any(map(why_impossible, ["0704.0001", "1412.9999", "1501.00020", "hep-th/0703001"]))
    assert all(map(why_impossible, ["1501.0002", "1412.00020", "0703.0001", "hep-th/0704001", "2513.00001"]))
