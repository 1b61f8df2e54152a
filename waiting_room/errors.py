from core.errors import Forbidden


class NotAdmitted(Forbidden):
    code = "not_admitted"
    default_detail = "This product has a waiting room. Join it, and order when your turn comes."
