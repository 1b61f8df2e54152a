"""What the shop relies on in its libraries beyond their manuals. docs/contributing.md lists it.

A failure here means that an upgrade changed one of these, and names the code to look at.
"""

import inspect
from datetime import datetime
from types import SimpleNamespace

import psycopg
import pytest
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from allauth.account.utils import get_next_redirect_url, perform_login, setup_user_email
from allauth.core import context, ratelimit
from allauth.headless.account import inputs, views
from allauth.headless.tokens.strategies.jwt import internal
from django import forms
from django.apps import apps
from django.conf.locale import LANG_INFO
from django.contrib import auth
from django.contrib.admin import ModelAdmin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.options import IS_FACETS_VAR, IncorrectLookupParameters
from django.contrib.admin.utils import display_for_value, flatten
from django.contrib.admin.views.main import PAGE_VAR
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, check_password, make_password
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.contrib.messages import get_messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.exceptions import SuspiciousOperation, ValidationError
from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIRequest
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.forms.models import InlineForeignKeyField
from django.forms.utils import flatatt, from_current_timezone
from django.http import HttpResponse, parse_cookie
from django.middleware.csrf import get_token
from django.template import Context, Template
from django.template.loader_tags import BlockNode
from django.urls import get_resolver
from django.utils import timezone
from django.utils.choices import BaseChoiceIterator
from django.utils.functional import SimpleLazyObject, lazy
from django.utils.http import escape_leading_slashes
from django.utils.module_loading import import_string
from django.utils.text import Truncator, capfirst, normalize_newlines
from django.utils.translation import templatize
from django_redis import get_redis_connection
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema
from redis import Redis
from redis.commands.core import Script
from redis_lock import Lock
from rest_framework import serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.utils import json
from rest_framework.utils.urls import replace_query_param
from supervisor.supervisord import Supervisor
from unfold.admin import TabularInline
from unfold.forms import PaginationInlineFormSet

from catalog.models import Product, Variant
from core.postgres.timeouts import ConnectionWithTimeout
from tests.support.database import other_connection


def test_django_says_whether_a_transaction_is_open_without_connecting():
    connection.close()
    assert (connection.in_atomic_block, connection.connection) == (False, None)
    with transaction.atomic():
        assert connection.in_atomic_block


@pytest.mark.direct_connection
def test_django_takes_each_pooled_connection_through_get_new_connection():
    connection.ensure_connection()
    connection.close()
    with other_connection() as other:
        other.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            " AND backend_type = 'client backend'"
        )
    assert Product.objects.count() == 0
    assert connection.pool


@pytest.mark.direct_connection
@pytest.mark.parametrize("is_pooled", [True, False])
def test_django_configures_each_new_connection_through_configure_connection(monkeypatch, is_pooled):
    monkeypatch.setattr(psycopg.ConnectionInfo, "hostaddr", "127.0.0.1")  # As if it were TCP.
    connection.close()
    connection.close_pool()
    other = connection.copy()
    if not is_pooled:
        del other.settings_dict["OPTIONS"]["pool"]
    other.connect()
    try:
        set_here = "SELECT name FROM pg_settings WHERE source = 'session' AND name LIKE 'tcp%'"
        assert len(other.connection.execute(set_here).fetchall()) == 3
    finally:
        other.close()
        connection.close()
        connection.close_pool()


def test_django_keeps_a_querysets_ordering_as_names():
    assert Product.objects.order_by("-title", "id").query.order_by == ("-title", "id")


def test_django_reads_rows_through_the_compiler_that_a_query_gives_it():
    rows = Permission.objects.values_list("codename", flat=True)
    compiler = rows.query.get_compiler("default")
    compiler.as_sql()
    compiler.as_sql = lambda: ("SELECT %s", ["given"])
    compiler.get_converters = lambda columns: {0: ([lambda value, *rest: value.upper()], None)}
    rows.query.get_compiler = lambda *args, **kwargs: compiler
    assert list(rows) == ["GIVEN"]


def test_django_leaves_a_choice_iterator_as_it_is():
    choices = BaseChoiceIterator()
    assert forms.ChoiceField(choices=choices).widget.choices is choices


def test_django_lists_a_models_columns_and_many_to_many_fields():
    assert [field.attname for field in Group._meta.concrete_fields] == ["id", "name"]
    assert [field.name for field in Group._meta.many_to_many] == ["permissions"]


def test_django_turns_a_views_exception_into_a_response(rf):
    def view(request):
        raise SuspiciousOperation

    assert convert_exception_to_response(view)(rf.get("/api/v1/")).status_code == 400


def test_django_gives_the_url_patterns_of_the_root_resolver():
    assert "api/v1/" in {str(each.pattern) for each in get_resolver().url_patterns}


def test_django_compares_a_field_with_its_hidden_first_value():
    class Form(forms.Form):
        name = forms.CharField(initial="stored", show_hidden_initial=True)

    hidden = Form()["name"].html_initial_name
    assert f'name="{hidden}"' in str(Form()["name"])
    assert Form().fields["name"].hidden_widget is forms.HiddenInput
    assert Form({"name": "shown", hidden: "shown"}).changed_data == []
    assert Form({"name": "stored", hidden: "shown"}).changed_data == ["name"]


def test_django_marks_the_field_that_ties_an_inline_to_its_parent():
    formset = forms.inlineformset_factory(Product, Variant, fields=["sku"])(instance=Product())
    assert isinstance(formset.empty_form.fields["product"], InlineForeignKeyField)


def test_django_refuses_a_local_time_that_a_clock_change_skips_or_repeats():
    read = datetime.fromisoformat
    with timezone.override("Europe/Berlin"):
        assert from_current_timezone(read("2030-01-01T00:00")) == read("2030-01-01T00:00+01:00")
        for moment in ["2030-03-31T02:30", "2030-10-27T02:30"]:
            with pytest.raises(ValidationError):
                from_current_timezone(read(moment))


def test_django_creates_an_apps_missing_permissions():
    permission = Permission.objects.filter(codename="view_product")
    permission.delete()
    create_permissions(apps.get_app_config("catalog"), verbosity=0, apps=apps)
    assert permission.exists()


def test_django_marks_unusable_passwords_and_names_the_message_cookie(rf):
    assert make_password(None).startswith(UNUSABLE_PASSWORD_PREFIX)
    storage, response = CookieStorage(rf.get("/")), HttpResponse()
    storage.add(40, "Sold out.")
    storage.update(response)
    assert list(response.cookies) == [CookieStorage.cookie_name]


def test_django_makes_a_request_of_wsgi_variables_and_escapes_a_path_that_names_a_host(rf):
    request = WSGIRequest({**rf.get("/").environ, "PATH_INFO": "//example.com/"})
    assert escape_leading_slashes(request.get_full_path()) == "/%2Fexample.com/"


def test_django_notes_messages_and_a_new_csrf_cookie_on_the_request(rf):
    request = rf.get("/")
    assert not request.META.get("CSRF_COOKIE_NEEDS_UPDATE")
    get_token(request)
    assert request.META["CSRF_COOKIE_NEEDS_UPDATE"]
    request._messages = ["Sold out."]
    assert get_messages(request) == ["Sold out."]


def test_drf_validates_with_a_serializer_and_leaves_it_unchanged():
    class Shape(serializers.Serializer):
        units = serializers.IntegerField()

    shared = Shape()
    shared.run_validation({"units": 1})  # Fills what it builds lazily.
    before = dict(vars(shared))
    with pytest.raises(serializers.ValidationError) as refusal:
        shared.run_validation({})
    assert list(refusal.value.detail) == ["units"]
    assert shared.run_validation({"units": "2"}) == {"units": 2}
    assert vars(shared) == before


def test_drf_has_strict_json_and_replaces_a_query_parameter():
    with pytest.raises(ValueError, match="NaN"):
        json.loads(b"[NaN]")
    assert replace_query_param("/?a=1&cursor=x", "cursor", "y") == "/?a=1&cursor=y"


def test_psycopg_gives_up_on_a_silent_server_through_wait(settings):
    with ConnectionWithTimeout.connect(**connection.get_connection_params()) as silent:
        settings.SHOP_DATABASE_TIMEOUT_SECONDS = 0.2
        with pytest.raises(psycopg.OperationalError, match="silent"):
            silent.execute("SELECT pg_sleep(2)")
        assert silent.closed


def test_allauth_makes_and_checks_tokens_that_belong_to_no_session():
    def token(seconds):
        return internal.create_token("access", sub="7", sid="", expires_in=seconds)[0]

    claims = internal.decode_token(token(60), "access")
    assert (claims["sub"], type(claims["exp"])) == ("7", int)
    assert internal.decode_token(token(60), "refresh") is None
    assert internal.decode_token(token(-60), "access") is None


def test_allauth_finds_the_session_behind_a_token(client, customer):
    client.force_login(customer)
    claims = internal.decode_token(
        internal.create_access_token(customer, client.session, {}), "access"
    )
    session = internal.get_token_session(claims)
    assert session.session_key == client.session.session_key
    assert internal.validate_token_user(claims, session) == customer


def test_allauth_finds_the_inputs_of_its_email_view_by_method():
    assert views.ManageEmailView.input_class["POST"] is inputs.AddEmailInput
    assert views.ManageEmailView.input_class["PATCH"] is inputs.MarkAsPrimaryEmailInput


def test_allauth_sends_a_code_to_the_user_whom_the_form_names(rf, customer):
    assert views.RequestLoginCodeView.input_class is inputs.RequestLoginCodeInput
    form = inputs.RequestLoginCodeInput(data={"email": customer.email})
    with context.request_context(rf.post("/")):
        assert form.is_valid()
    assert form._user == customer


def test_allauth_leads_back_to_a_pending_code_unless_its_stage_says_not_to(
    client, customer, monkeypatch
):
    client.post("/accounts/login/code/", {"email": customer.email})
    assert client.get("/accounts/login/").status_code == 200
    monkeypatch.delattr("accounts.codes.CodeStage.is_resumable")
    assert client.get("/accounts/login/")["Location"] == "/accounts/login/code/confirm/"


def test_allauth_forgets_a_confirmation_mail_that_it_has_counted(rf):
    request, mail = rf.post("/"), {"action": "confirm_email", "key": "a@example.com"}
    assert [bool(ratelimit.consume(request, **mail)) for _ in range(2)] == [True, False]
    ratelimit.clear(request, **mail)
    assert ratelimit.consume(request, **mail)


def test_allauth_offers_the_request_that_it_is_given(rf):
    with context.request_context(request := rf.get("/")):
        assert context.request is request


def test_redis_runs_a_script_that_was_made_without_a_client():
    assert Script(None, b"return ARGV[1] + 1")(args=[1], client=get_redis_connection()) == 2


def test_redis_lock_waits_in_blpop_and_every_command_passes_execute_command():
    sent = []

    class Watched(Redis):
        def blpop(self, keys, timeout=0):
            raise InterruptedError

        def execute_command(self, name, *args, **options):
            sent.append(name)
            return super().execute_command(name, *args, **options)

    client = Watched(connection_pool=get_redis_connection().connection_pool)
    with Lock(client, "row"), pytest.raises(InterruptedError):
        Lock(client, "row").acquire(timeout=1)
    assert {"SET", "EVALSHA"} <= set(sent)


def test_djangos_admin_names_its_query_parameters_and_words_a_value(admin_client, monkeypatch):
    assert (ACTION_CHECKBOX_NAME, PAGE_VAR, IS_FACETS_VAR) == ("_selected_action", "p", "_facets")
    assert flatten(["a", ("b", "c")]) == ["a", "b", "c"]
    assert display_for_value(None, "-") == "-"
    assert dict(Product._meta.get_field("status").flatchoices)["draft"] == "Draft"

    def refuse(*args, **kwargs):
        raise IncorrectLookupParameters

    monkeypatch.setattr(ModelAdmin, "get_changelist_instance", refuse)
    assert admin_client.get("/admin/catalog/brand/").url.endswith("?e=1")


def test_djangos_small_helpers_do_what_their_names_say():
    assert normalize_newlines("a\r\nb\rc") == "a\nb\nc"
    assert (Truncator("abcd").chars(3), capfirst("aB")) == ("ab…", "AB")
    assert flatatt({"id": '"', "required": True}) == ' id="&quot;" required'
    assert parse_cookie("a=1; b=2") == {"a": "1", "b": "2"}
    assert (SimpleLazyObject(lambda: 2), str(lazy(lambda: "a", str)())) == (2, "a")
    assert LANG_INFO["ko"]["name"] == "Korean"
    assert "gettext(u'Cart')" in templatize('{% translate "Cart" %}')


def test_django_lists_the_applied_migrations():
    assert ("accounts", "0001_initial") in MigrationRecorder(connection).applied_migrations()


def test_django_keeps_who_is_signed_in_under_three_keys_of_a_session(client, customer):
    client.force_login(customer)
    assert client.session[auth.SESSION_KEY] == str(customer.pk)
    assert client.session[auth.HASH_SESSION_KEY] == customer.get_session_auth_hash()
    assert import_string(client.session[auth.BACKEND_SESSION_KEY])().get_user(customer.pk)


def test_django_looks_for_blocks_only_in_a_nodes_child_nodelists():
    nodes = Template("{% spaceless %}{% block a %}{% endblock %}{% endspaceless %}").nodelist
    assert len(nodes.get_nodes_by_type(BlockNode)) == 1
    nodes[0].child_nodelists = ()
    assert nodes.get_nodes_by_type(BlockNode) == []


def test_allauth_reads_how_and_when_a_user_signed_in_from_the_session_alone(client, customer):
    customer.set_password("a long password")
    customer.save()
    client.post("/accounts/login/", {"login": customer.email, "password": "a long password"})
    [record] = get_authentication_records(SimpleNamespace(session=client.session), customer)
    assert (record["method"], type(record["at"])) == ("password", float)


def test_unfold_gives_its_inlines_a_formset_that_pages():
    assert TabularInline.formset is PaginationInlineFormSet


# An override of a method that has gone would never be called, and nothing would say so.
HOOKS = [
    (ModelAdmin.changeform_view, "self request object_id form_url extra_context"),
    (ModelAdmin.render_change_form, "self request context add change form_url obj"),
    (ModelAdmin.response_action, "self request queryset"),
    (AbstractBaseUser.get_session_auth_fallback_hash, "self"),
    (check_password, "password encoded setter preferred"),
    (TokenAuthentication.authenticate_credentials, "self key"),
    (get_next_redirect_url, "request redirect_field_name"),
    (serializers.DateTimeField.enforce_timezone, "self value"),
    (inputs.MarkAsPrimaryEmailInput.clean_email, "self"),
    (DefaultAccountAdapter.is_reauthentication_required, "self app kwargs"),
    (DefaultAccountAdapter.send_confirmation_mail, "self request emailconfirmation signup"),
    (perform_login, "request user email_verification redirect_url signal_kwargs signup email"),
    (setup_user_email, "request user addresses"),
    (Supervisor.runforever, "self"),
    (Supervisor.tick, "self now"),
]


@pytest.mark.parametrize(("hook", "names"), HOOKS, ids=[hook.__qualname__ for hook, _ in HOOKS])
def test_an_undocumented_hook_keeps_its_parameters(hook, names):
    assert list(inspect.signature(hook).parameters) == names.split()


def test_postgresql_hashes_text_as_it_did_when_the_search_indexes_were_built():
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT hashtext('abc')").fetchone() == (-785388649,)


def test_django_gives_each_rendering_its_own_outermost_state():
    first, second = Context(), Context()
    with first.render_context.push_state(Template("")):
        first.render_context.dicts[0]["kept"] = 1
    assert first.new().render_context.dicts[0]["kept"] == 1
    assert "kept" not in second.render_context.dicts[0]


def test_spectacular_keeps_a_handlers_schema_on_the_handler():
    handler = extend_schema(request=None)(lambda: None)
    assert issubclass(handler.kwargs["schema"], AutoSchema)
