"""An editor for a field that holds HTML. Whoever shows that HTML must still sanitise it."""

from django import forms


class RichTextWidget(forms.Textarea):
    """A text area of HTML, which a script swaps for Trix if Trix can keep all that is in it.

    Only the text area is sent, and only an edit rewrites it. Unfold's own widget would drop tables
    and pictures on opening.
    """

    template_name = "core/rich_text.html"

    class Media:
        css = {"all": ["core/rich_text.css"]}
        # A copy of the npm package `trix`. The one in Unfold lets pasted HTML run scripts.
        js = ["core/trix/trix.umd.min.js", forms.Script("core/rich_text.js", type="module")]
