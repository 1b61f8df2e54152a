"""Reads from the running code what docs/extending.md calls public, and what users have stored."""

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
from django.core.exceptions import ImproperlyConfigured
from django.core.management import get_commands, load_command_class

import shop.settings
from inventory.strategies import BUILT_IN as STRATEGIES
from payments.gateways import BUILT_IN as GATEWAYS
from shop.celery import app as celery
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
    return {
        "names": {path: describe(path) for path in _public_names()},
        "importable": sorted({*_paths_in_settings(), *_paths_in_migrations(), *_model_paths()}),
        "routes": describe_routes(),
        "templates": _files("templates"),
        "static": _files("static"),
        "required arguments": required_arguments(),
        **{kind: sorted(set(find())) for kind, find in LISTS.items()},
    }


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
    manual = " ".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    documented = set(re.findall(r"`([A-Z]+_[A-Z_]+|DEBUG)[`=]", manual))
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


def _tables():
    for model in _our_models():
        yield f"{model._meta.label} is in {model._meta.db_table}"
        yield from (f"{model._meta.label}.{field.name}" for field in model._meta.get_fields())


def _permissions():
    for meta in (model._meta for model in _our_models()):
        names = [get_permission_codename(action, meta) for action in meta.default_permissions]
        yield from (f"{meta.app_label}.{name}" for name in [*names, *dict(meta.permissions)])


def _constraints():
    return (each.name for model in _our_models() for each in model._meta.constraints)


def _tasks():
    celery.loader.import_default_modules()
    return (name for name in celery.tasks if not name.startswith("celery."))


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
    "apps": lambda: (f"{app.name} as {app.label}" for app in _our_apps()),
    "commands": _flags,
    "constraints": _constraints,
    "environment variables": _environment_variables,
    "migrations": _migrations,
    "permissions": _permissions,
    "settings": _settings,
    "stored strings": _stored_strings,
    "tables": _tables,
    "tasks": _tasks,
    "template blocks": _template_blocks,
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


def _model_paths():
    for model in _our_models():
        yield f"{model._meta.app_config.name}.models.{model.__name__}"
        yield f"{model.__module__}.{model.__name__}"


def _paths_in_settings():
    values = [value for name, value in vars(shop.settings).items() if name.isupper()]
    engine = shop.settings.DATABASES["default"]["ENGINE"]
    yield f"{engine}.base.DatabaseWrapper"
    yield from _our_paths(repr([values, GATEWAYS, STRATEGIES]))


def _paths_in_migrations():
    for file in _migration_files():
        yield from _our_paths(file.read_text())


def _our_paths(text):
    packages = "|".join(app.name for app in _our_apps())
    for path in re.findall(rf"(?<![\w./])(?:{packages})(?:\.\w+)+", text):
        if is_importable(path):  # Others, such as "accounts.User", only look like paths.
            yield path


def is_importable(path):
    try:
        pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ImproperlyConfigured):  # The last needs an optional app.
        return False
    return True


def _migration_files():
    return [file for app in _our_apps() for file in Path(app.path).glob("migrations/0*.py")]


def _files(kind):
    folders = [Path(app.path, kind) for app in _our_apps()]
    return sorted(
        str(file.relative_to(folder))
        for folder in folders
        for file in folder.rglob("*")
        if file.is_file()
    )
