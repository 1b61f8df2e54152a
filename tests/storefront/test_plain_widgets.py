import pytest
from django import forms

from storefront.plain_widgets import plain_renderer


@pytest.mark.parametrize("value", [None, "", 1234567, '"><b>&amp; 한글'])
@pytest.mark.parametrize(
    "kind", [forms.TextInput, forms.HiddenInput, forms.EmailInput, forms.TelInput, forms.Textarea]
)
def test_an_input_is_written_as_django_writes_it(kind, value):
    widget = kind({"required": True, "disabled": False, "maxlength": 1000, "title": '<">'})
    assert widget.render("a", value, renderer=plain_renderer()) == widget.render("a", value)
