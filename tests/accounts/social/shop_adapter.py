"""allauth has no setting for most providers' URLs, so this moves them to the stand-in."""

import os

from allauth.socialaccount.providers.google import views as google
from allauth.socialaccount.providers.kakao.views import KakaoOAuth2Adapter
from allauth.socialaccount.providers.naver.views import NaverOAuth2Adapter
from django.db import connection

from branding.social import SocialAccountAdapter

STAND_IN = os.environ["STAND_IN_URL"]

for _owner in [google, google.GoogleOAuth2Adapter, KakaoOAuth2Adapter, NaverOAuth2Adapter]:
    for _name, _url in list(vars(_owner).items()):
        if _name.lower().endswith("_url"):
            setattr(_owner, _name, _url.replace("https://", f"{STAND_IN}/"))


class StandInAdapter(SocialAccountAdapter):
    def get_requests_session(self):
        session = super().get_requests_session()
        session.trust_env = False
        session.adapters = {STAND_IN: session.adapters["http://"]}  # Any other URL is an error.
        session.headers["X-Holds-Connection"] = str(connection.connection is not None)
        return session
