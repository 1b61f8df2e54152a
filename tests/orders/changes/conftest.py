import pytest

from shop.testing.shopping import audit


@pytest.fixture(autouse=True)
def the_books_add_up(db):
    yield
    assert audit() == []
