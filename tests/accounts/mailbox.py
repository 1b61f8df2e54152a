import re
from email import message_from_bytes, policy
from urllib.parse import unquote


class Mailbox:
    """An aiosmtpd handler that keeps what it accepts."""

    def __init__(self):
        self.received, self.refusing = [], False

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return "451 Try again later"
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.received += [
            (to, message.get_body(["plain"]).get_content()) for to in envelope.rcpt_tos
        ]
        return "250 OK"

    def to(self, address):
        return [body for to, body in self.received if to == address]

    def key_for(self, address):
        """From the newest confirmation link."""
        return unquote(re.findall(r"confirm-email/([^/\s]+)", "".join(self.to(address)))[-1])

    def code_for(self, address):
        """From the newest mail, or None if it has no sign-in code."""
        found = re.search(r"^[A-Z]{4}-[A-Z]{4}", self.to(address)[-1], re.MULTILINE)
        return found and found[0]
