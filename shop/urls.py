from django.conf import settings
from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.decorators.http import require_POST
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from backoffice.base.plain_admins import theme_plain_admins
from core.own_apps import own_urlconfs
from core.problems import no_such_route
from core.uploads.views import serve_upload
from operations.cdn_check.views import what_arrived
from operations.metrics import metrics
from storefront.assets import serve_asset
from storefront.pages import same_origin_or_csrf_token
from storefront.views.pages import terms_version

theme_plain_admins()

urlpatterns: list[URLPattern | URLResolver] = [
    path("api/v1/", include("api.urls")),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/docs/", SpectacularSwaggerView.as_view(url_name="api-schema"), name="api-docs"),
    path("uploads/<name>", serve_upload),
    re_path(
        r"^static/storefront/all\.(?P<digest>[0-9a-f]{12})\.(?P<kind>css|js)$",
        serve_asset,
        name="asset",
    ),
    path("language/", same_origin_or_csrf_token(require_POST(set_language)), name="set_language"),
    # Signing up links to it, so it stays when the storefront is off.
    path("terms/<int:number>/", terms_version, name="terms_version"),
    path("metrics", metrics),
    path("cdn-check/", what_arrived),
    path("admin/setup/", include("backoffice.setup_views")),
    path("admin/reports/", include("backoffice.reports.views")),
    path("admin/", admin.site.urls),
    path("", include("accounts.urls")),
    path("", include("privacy.urls")),
    path("", include("branding.urls")),
    path("", include("newsletter.urls")),
    path("", include("drops.urls")),
    path("", include("orders.urls")),
    path("", include("payments.urls")),
]
if "WEBHOOK_SECRET" in settings.ANYMAIL:  # Without it, anyone could report a complaint.
    urlpatterns.append(path("anymail/", include("anymail.urls")))
if settings.SHOP_STOREFRONT:
    # First, because the crowd's pages would otherwise be tried against every other route.
    urlpatterns.insert(0, path("", include("storefront.urls")))
# After the shop's routes, so that none of those is taken over by accident.
urlpatterns += [path("", include(urlconf)) for urlconf in own_urlconfs()]
urlpatterns.append(re_path(r"^api/v1/", no_such_route))
