import pytest

PYTHON = {
    "pyproject.toml": '[tool.setuptools.package-dir]\n"shop.web" = "front"\n',
    "services/mail/pyproject.toml": "",
} | dict.fromkeys(
    [
        "src/shop/__init__.py",
        "src/shop/cart.py",
        "src/shop/json.py",
        "src/shop/pay/__init__.py",
        "src/shop/pay/card.py",
        "src/spaced/part.py",
        "front/__init__.py",
        "front/views.py",
        "scripts/common.py",
        "docker/Dockerfile",
        "services/mail/mailer/__init__.py",
        "services/mail/loose.py",
    ],
    "",
)
JAVASCRIPT = {
    "base.json": '{"compilerOptions": {"paths": {"@/*": ["./web/*"], /* "x": */},},} // end',
    "web/tsconfig.json": '{"extends": ["../base", "./tsconfig"], "$schema": "https://a/*"}',
    "old/jsconfig.json": '{"compilerOptions": {"baseUrl": "lib"}}',
    "packages/ui/package.json": '{"name": "@shop/ui", "main": "dist/index.js"}',
} | dict.fromkeys(
    [
        "index.js",
        "web/cart.ts",
        "web/cart/index.tsx",
        "web/both.js",
        "web/both.ts",
        "web/esm.mts",
        "web/user.service.ts",
        "web/look.css",
        "old/lib/tool.js",
        "packages/ui/src/index.ts",
        "packages/ui/src/button.tsx",
    ],
    "",
)


def reached(file):
    """Outside modules are in angle brackets."""
    return " ".join([*file.imports, *(f"<{module}>" for module in file.modules)])


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.py", "import httpx._api as api, os.path", "<httpx> <os>"),
        ("a.py", "from shop import cart", "src/shop/cart.py"),
        ("a.py", "from shop import cart, VERSION", "src/shop/__init__.py src/shop/cart.py"),
        ("a.py", "def f():\n    from shop.pay.card import *", "src/shop/pay/card.py"),
        ("a.py", "import shop.pay.compiled", "src/shop/pay/__init__.py"),
        ("a.py", "from spaced import part", "src/spaced/part.py"),
        ("a.py", "from shop.web.views import home", "front/views.py"),
        (
            "a.py",
            "import docker, mailer, loose",
            "services/mail/mailer/__init__.py <docker> <loose>",
        ),
        ("a.py", "import_module('shop.cart'); import_module(f'x{y}')", "src/shop/cart.py"),
        ("a.py", "'import os'  # import sys", ""),
        ("a.py", "from .. import above", ""),
        ("src/shop/a.py", "import json, cart", "<cart> <json>"),
        ("src/shop/a.py", "from .missing import x", ""),
        ("src/shop/pay/a.py", "from . import card as c", "src/shop/pay/card.py"),
        ("src/shop/pay/a.py", "from .. import VERSION", "src/shop/__init__.py"),
        ("src/shop/pay/__init__.py", "from ..cart import Cart", "src/shop/cart.py"),
        ("src/shop/pay/__init__.py", "from shop.pay import x", ""),
        ("src/shop/a.py", "from .web import views", "front/views.py"),
        ("front/a.py", "from . import views", "front/views.py"),
        ("front/a.py", "from ..cart import Cart", "src/shop/cart.py"),
        ("scripts/redis.py", "import common, redis", "scripts/common.py <redis>"),
    ],
)
def test_python_imports(repo, path, source, expected):
    assert reached(repo.read(PYTHON | {path: source})[path]) == expected


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("web/a.ts", "import x from './cart'", "web/cart.ts"),
        ("web/a.ts", "import type {X} from './cart/'", "web/cart/index.tsx"),
        ("web/a.ts", "export * from './cart.js'", "web/cart.ts"),
        ("web/a.ts", "export {x} from './esm.mjs'", "web/esm.mts"),
        ("web/a.ts", "import x = require('./user.service')", "web/user.service.ts"),
        ("web/a.ts", "import './both.js'; import './both'", "web/both.ts"),
        ("web/a.js", "import './both.js'; import './both'", "web/both.js"),
        ("web/a.js", "async () => import(/* lazy */ `./look.css?raw`)", "web/look.css"),
        ("web/a.cjs", "require('..')", "index.js"),
        ("web/a.js", "require(`./${x}`); require('./missing'); require('../../index')", ""),
        ("web/a.js", "import 'https://example.org/a.js'; other('fs'); import '@/missing'", ""),
        ("web/a.js", "import '@a/b/c'; import 'd/e'; import 'node:fs/promises'", "<@a/b> <d> <fs>"),
        ("web/a.ts", "import '@/cart'", "web/cart.ts"),
        ("old/a.js", "import 'tool'; import 'react'", "old/lib/tool.js <react>"),
        ("web/a.ts", "import '@shop/ui'", "packages/ui/src/index.ts"),
        ("web/a.ts", "import '@shop/ui/button'", "packages/ui/src/button.tsx"),
    ],
)
def test_javascript_imports(repo, path, source, expected):
    assert reached(repo.read(JAVASCRIPT | {path: source})[path]) == expected


@pytest.mark.parametrize(("toml", "json"), [("[", "{"), ("tool.setuptools = 1", "[1]")])
def test_a_broken_manifest_stops_nothing(repo, toml, json):
    manifests = {"pyproject.toml": toml, "tsconfig.json": json, "package.json": json}
    files = repo.read(manifests | {"a.py": "import b", "b.py": "", "a.ts": "import 'b'"})
    assert (reached(files["a.py"]), reached(files["a.ts"])) == ("b.py", "<b>")
