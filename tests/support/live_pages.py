"""Reading pages that follow a sale."""

import re

from django.utils.html import strip_tags

from tests.support.tabs import Tab


def tab_of(customer):
    tab = Tab()
    tab.client.force_login(customer)
    return tab


def seen(tab):
    """Without what the queue page keeps ready for later."""
    html = re.sub("<template.*?</template>", "", tab.answer.text, flags=re.S)
    return " ".join(strip_tags(html).split())


def polled(tab):
    """The words that the open page's script would put in place now."""
    address = re.search('data-follow="(.*?)"', tab.answer.text)[1]
    client = Tab().client if "data-without-cookies" in tab.answer.text else tab.client
    return " ".join(strip_tags(" ".join(client.get(address).json()["parts"].values())).split())
