from core.errors import Conflict


class NotOnSale(Conflict):
    code = "not_on_sale"
