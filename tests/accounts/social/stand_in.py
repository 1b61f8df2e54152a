"""Google, Kakao and Naver on loopback, answering in the shapes that allauth reads."""

import hashlib
import json
import secrets
import time
from base64 import urlsafe_b64encode
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from operations.runtime.network import LOOPBACK

PROVIDERS = ["google", "kakao", "naver"]
KEYS = {
    f"SHOP_{provider.upper()}_CLIENT_{part.upper()}": f"{provider}-{part}"
    for provider in PROVIDERS
    for part in ["id", "secret"]
}


class StandIn(ThreadingHTTPServer):
    """`person` is who consents next, or None to cancel. `failing` refuses every token."""

    def __init__(self):
        super().__init__((LOOPBACK, 0), _Handler)
        self.url = f"http://{LOOPBACK}:{self.server_port}"
        self.person, self.failing, self.held_connection = None, False, set()
        self.grants, self.tokens = {}, {}
        self._key = rsa.generate_private_key(public_exponent=65537, key_size=2048)

    def id_token(self, person):
        claims = {"iss": "https://accounts.google.com", "aud": "google-id", "sub": person["id"]}
        claims |= {"email": person["email"], "email_verified": person["verified"]}
        claims |= {"hd": person["workspace"]} if "workspace" in person else {}
        claims |= {"iat": int(time.time()), "exp": int(time.time()) + 600}
        return jwt.encode(claims, self._key, "RS256", headers={"kid": "only"})

    def certificate(self):
        name, day = x509.Name.from_rfc4514_string("CN=stand-in"), datetime.now(UTC)
        builder = x509.CertificateBuilder(name, name, self._key.public_key(), 1, day, day)
        signed = builder.sign(self._key, hashes.SHA256())
        return signed.public_bytes(serialization.Encoding.PEM).decode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path.endswith(("/auth", "/authorize")):
            return self._consent(dict(parse_qsl(url.query)))
        if url.path.endswith("/certs"):
            return self._answer(200, {"only": self.server.certificate()})
        person = self.server.tokens.get(self.headers.get("Authorization", "").split(" ")[-1])
        if person is None:
            return self._answer(401, {})
        email = {"email": person["email"]} if person["email"] else {}
        if "naver" in url.path:
            return self._answer(200, {"response": {"id": person["id"], **email}})
        flags = {"is_email_verified": person["verified"], "is_email_valid": person["valid"]}
        account = email and email | flags
        return self._answer(200, {"id": int(person["id"]), "kakao_account": account})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        provider = next(name for name in PROVIDERS if name in self.path)
        asked, person = self.server.grants.pop(form["code"])
        digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
        challenge = urlsafe_b64encode(digest).decode().rstrip("=")
        if (
            self.server.failing
            or (form["client_id"], form["client_secret"])
            != (f"{provider}-id", f"{provider}-secret")
            or form["redirect_uri"] != asked["redirect_uri"]
            or (provider == "google" and asked["code_challenge"] != challenge)
        ):
            return self._answer(400, {"error": "invalid_grant"})
        self.server.tokens[token := secrets.token_hex()] = person
        identity = {"id_token": self.server.id_token(person)} if provider == "google" else {}
        return self._answer(200, {"access_token": token, "expires_in": 600, **identity})

    def _consent(self, asked):
        answer = {"error": "access_denied"}
        if self.server.person:
            answer = {"code": secrets.token_hex()}
            self.server.grants[answer["code"]] = asked, self.server.person
        query = urlencode({**answer, "state": asked["state"]})
        self._answer(302, {}, Location=f"{asked['redirect_uri']}?{query}")

    def _answer(self, status, body, **headers):
        if held := self.headers.get("X-Holds-Connection"):
            self.server.held_connection.add(held)
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
