"""Reads from the running code what the manual shows, and what users have stored."""

import ast
import hashlib
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

from django.apps import apps
from django.conf import global_settings
from django.contrib.auth import get_permission_codename
from django.core.management import get_commands, load_command_class

import shop.settings
from inventory.strategies import BUILT_IN as STRATEGIES
from payments.gateways import BUILT_IN as GATEWAYS
from tests.releases.routes import describe_routes
from tests.releases.signatures import describe

ROOT = Path(shop.__file__).parents[1]

# None stands for the module's `__all__`, or else for all that it defines.
PUBLIC = {
    "orders.services": None,
    "orders.calculators": ["Basket", "BasketLine", "Taxes"],
    "catalog.services": ["create_product", "update_product", "add_variant", "update_variant"],
    "catalog.stock": ["adjust_stock"],
    "coupons.services": ["create_coupon", "claim_coupon"],
    "likes.services": ["like", "unlike"],
    "payments.gateways.base": None,
    "inventory.strategies.base": ["Strategy"],
    "inventory.strategies.row_lock": ["RowLock"],
    "shop.wsgi": ["application"],
    "shop.celery": ["app"],
}
# All that may change in a released migration.
MOVED_IMPORTS = {"import addresses as orders": "import orders.countries"}


def describe_surface():
    lists = {kind: sorted(set(find())) for kind, find in LISTS.items()}
    words = set(re.findall(r"[\w.]*\w", _manual()))
    for kind in ["settings", "static", "templates"]:
        lists[kind] = [name for name in lists[kind] if Path(name).name in words]
    return {
        "names": {path: describe(path) for path in _public_names()},
        "routes": describe_routes(),
        "required arguments": required_arguments(),
        **lists,
    }


def _manual():
    return " ".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))


def required_arguments():
    return {
        name: [(a.option_strings or [a.dest])[0] for a in actions if a.required]
        for name, actions in _commands()
    }


def _commands():
    ours = {app.name for app in _our_apps()}
    for name, app in sorted(get_commands().items()):
        if app in ours:
            yield name, load_command_class(app, name).create_parser("rushcart", name)._actions


def _flags():
    for name, actions in _commands():
        yield name
        positional = [action for action in actions if not action.option_strings]
        yield from (f"{name} argument {number}" for number, _ in enumerate(positional, 1))
        for action in actions:
            for flag in action.option_strings:
                yield f"{name} {flag}" + ("" if action.nargs == 0 else " VALUE")
                yield from (f"{name} {flag} {choice}" for choice in action.choices or [])


def _environment_variables():
    """Those that the manual names and the code reads, as in `env.str("NAME")`."""
    documented = set(re.findall(r"`([A-Z]+_[A-Z_]+|DEBUG)[`=]", _manual()))
    for app in _our_apps():
        for file in Path(app.path).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text())):
                match node:
                    case ast.Call(args=[ast.Constant(name), *_]) if name in documented:
                        yield name


def _settings():
    """The shop's own, and those that a user's settings module may add to."""
    for name, value in vars(shop.settings).items():
        is_ours = not hasattr(global_settings, name)
        if re.fullmatch(r"[A-Z][A-Z\d_]+", name) and (is_ours or isinstance(value, list | dict)):
            yield name


def _permissions():
    for meta in (model._meta for model in _our_models()):
        names = [get_permission_codename(action, meta) for action in meta.default_permissions]
        yield from (f"{meta.app_label}.{name}" for name in [*names, *dict(meta.permissions)])


def _stored_strings():
    for model in _our_models():
        for field in model._meta.fields:
            yield from (f"{field}: {value}" for value, _ in field.flatchoices)
    yield from (f"topic: {topic}" for topic in shop.settings.SHOP_EVENT_HANDLERS)
    yield from (f"gateway: {name}" for name in GATEWAYS)
    yield from (f"strategy: {name}" for name in STRATEGIES)


def _migrations():
    for file in _migration_files():
        text = file.read_text()
        for now, released in MOVED_IMPORTS.items():
            text = re.sub(rf"(?m)^{now}.*$", released, text)
        yield f"{file.relative_to(ROOT)} {hashlib.sha256(text.encode()).hexdigest()[:16]}"


def _template_blocks():
    base = (ROOT / "storefront/templates/storefront/base.html").read_text()
    return re.findall(r"{% block (\w+)", base)


# Lists that a later release may only add to.
LISTS = {
    "commands": _flags,
    "environment variables": _environment_variables,
    "migrations": _migrations,
    "permissions": _permissions,
    "settings": _settings,
    "static": lambda: _files("static"),
    "stored strings": _stored_strings,
    "template blocks": _template_blocks,
    "templates": lambda: _files("templates"),
}


def _our_apps():
    return [app for app in apps.get_app_configs() if Path(app.path).parent == ROOT]


def _our_models():
    return [model for app in _our_apps() for model in app.get_models()]


def _public_names():
    errors = [f"{app.name}.errors" for app in _our_apps() if Path(app.path, "errors.py").exists()]
    for path, names in {**PUBLIC, **dict.fromkeys(errors)}.items():
        module = import_module(path)
        for name in names or getattr(module, "__all__", None) or _defined_in(module):
            yield f"{path}:{name}"


def _defined_in(module):
    for node in ast.parse(inspect.getsource(module)).body:
        match node:
            case ast.ClassDef(name) | ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
                if not name.startswith("_"):
                    yield name


def is_importable(path):
    try:
        pkgutil.resolve_name(path)
    except (ImportError, AttributeError):
        return False
    return True


def _migration_files():
    return [file for app in _our_apps() for file in Path(app.path).glob("migrations/0*.py")]


def _files(kind):
    for folder in (Path(app.path, kind) for app in _our_apps()):
        yield from (str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())
