"""Settings, one module a topic. Environment variables are described in docs/settings.md."""

# ruff: noqa: E402

import django_stubs_ext

from shop.under_pytest import before_settings as _before_settings

_before_settings()

from shop.settings.accounts import *
from shop.settings.admin import *
from shop.settings.after_sale import *
from shop.settings.api import *
from shop.settings.backups import *
from shop.settings.base import *
from shop.settings.cdn import *
from shop.settings.events import *
from shop.settings.gateways import *
from shop.settings.languages import *
from shop.settings.mail import *
from shop.settings.monitoring import *
from shop.settings.security import *
from shop.settings.selling import *
from shop.settings.services import *
from shop.settings.social import *
from shop.settings.uploads import *

django_stubs_ext.monkeypatch()
