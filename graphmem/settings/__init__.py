"""Every setting. A flag beats a `GRAPHMEM_*` variable, which beats `graphmem.toml` in the home."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    IPvAnyNetwork,
    ValidationError,
)

from graphmem.domain.answers import ReasoningLevel
from graphmem.domain.ids import Id
from graphmem.errors import SetupError
from graphmem.settings import typos
from graphmem.settings.profiles import ProfileName
from graphmem.settings.routes import INHERITS, Routes, RouteTarget

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Port = Annotated[int, Field(ge=1, le=65535)]
Networks = Annotated[
    list[IPvAnyNetwork],
    BeforeValidator(lambda given: given.replace(",", " ").split() if type(given) is str else given),
]
Seconds = Annotated[float, Field(gt=0, le=600)]
Tokens = Annotated[int, Field(ge=0, le=100_000)]
_BY_LEVEL = BeforeValidator(
    lambda given: (
        dict(pair.partition("=")[::2] for pair in given.replace(",", " ").split())
        if type(given) is str
        else given
    )
)
GeneratingRole = Literal["derive", "chat"]

FILE_NAME = "graphmem.toml"


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    home: Folder = Field(default_factory=lambda: platformdirs.user_data_path("graphmem"))
    cache: Folder = Field(default_factory=lambda: platformdirs.user_cache_path("graphmem"))
    host: str = "127.0.0.1"
    port: Port = 8000
    url: str | None = None
    api_key: str | None = Field(default=None, repr=False)
    jwt_secret: str | None = Field(default=None, min_length=16, repr=False)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"

    max_requests: int = Field(default=2000, ge=1)
    workspace_requests: int = Field(default=16, ge=1)
    workspace_chats: int = Field(default=4, ge=1)
    workspace_searches: int = Field(default=max(2, (os.cpu_count() or 1) // 2), ge=1)
    workspace_waiting: int = Field(default=500, ge=1)

    workspace: Id = "default"
    peer: Id | None = None
    openbrain: bool = False
    claim_minutes: float = Field(default=30, gt=0, le=100_000)

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: str = Field(default="", repr=False)
    neo4j_database: str | None = None
    neo4j_reads: Literal["writer", "any"] = "writer"
    neo4j_bolt_port: Port | None = None
    neo4j_http_port: Port | None = None
    neo4j_heap: str | None = Field(default=None, pattern=r"^\d+[mg]$")
    neo4j_page_cache: str = Field(default="768m", pattern=r"^\d+[mg]$")
    neo4j_quick_start: bool | None = None
    neo4j_cut_damaged_log: bool = False
    wipe_seconds: float = Field(default=60, ge=0, le=10**7)
    automatic_backup_days: float = Field(default=7, gt=0, le=100_000)
    maven_mirror: str | None = None

    proxy_url: str | None = Field(default=None, pattern=r"^https?://", repr=False)
    proxy_api_key: str | None = Field(default=None, pattern=r"^[!-~]+$", repr=False)
    proxy_tokens: Tokens = 600

    llm_model: str | None = None
    llm_url: str | None = None
    llm_api_key: str | None = Field(default=None, repr=False)
    llm_profile: ProfileName | None = None
    derive_model: str | None = None
    derive_url: str | None = None
    chat_model: str | None = None
    chat_url: str | None = None
    routes: Routes = {}
    endpoint_slots: int = Field(default=16, ge=1, le=256)
    local_slots: int | None = Field(default=None, ge=1, le=16)
    embed_url: str | None = Field(default=None, repr=False)
    embed_api_key: str | None = Field(default=None, repr=False)
    embed_model: str | None = None
    entail_model: str | None = None
    rerank_model: str | None = None
    entail: bool = True
    rerank: bool = True
    gpu: bool = True
    threads: int | None = Field(default=None, ge=1)

    chat_seconds: Annotated[dict[ReasoningLevel, Seconds], _BY_LEVEL] = {}
    chat_tokens: Annotated[dict[ReasoningLevel, Tokens], _BY_LEVEL] = {}

    worker: bool = True
    job_lease_seconds: float = Field(default=20, gt=0)
    job_attempts: int = Field(default=5, ge=1)
    job_retry_seconds: float = Field(default=4, ge=0)
    sentences_per_message: int | None = Field(default=None, ge=1)

    dream_hours: float = Field(default=8, ge=0, le=100_000)
    dream_threshold: int = Field(default=1, ge=1)
    dream_idle_minutes: float = Field(default=3, ge=0, le=100_000)
    dream_attempts: int = Field(default=60, ge=1)

    webhook_secret: str | None = Field(default=None, repr=False)
    webhook_attempts: int = Field(default=8, ge=1)
    webhook_allow_private: bool | Networks = False

    @property
    def file(self) -> Path:
        return self.home / FILE_NAME

    def generator_for(self, role: GeneratingRole) -> tuple[str | None, str | None]:
        """The model's name and, if it is served elsewhere, its URL."""
        model, url = getattr(self, f"{role}_model"), getattr(self, f"{role}_url")
        return model or self.llm_model, url or self.llm_url

    def route_for(self, role: str) -> tuple[RouteTarget, ...]:
        """The targets to try, in order. `summarise` has none unless it is given some."""
        if role in self.routes or role == "summarise":
            return self.routes.get(role, ())
        if role in INHERITS:
            return self.route_for(INHERITS[role])
        model, url = self.generator_for("derive" if role == "derive" else "chat")
        # Unchecked, since these settings have never stopped a command that needs no model.
        return (
            RouteTarget.model_construct(model=model, url=url, api_key=url and self.llm_api_key),
        )


def load_settings(**flags: Any) -> Settings:
    variables = {name: os.environ.get(f"GRAPHMEM_{name.upper()}") for name in Settings.model_fields}
    given = {name: value for name, value in variables.items() if value}
    given |= {name: value for name, value in flags.items() if value is not None}
    located = _validated(given, None)
    return _validated(read_settings_file(located.file) | given | {"home": located.home}, located)


def read_settings_file(path: Path) -> dict[str, Any]:
    text = settings_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SetupError(
            f"{path} is not valid TOML: {error}{typos.of_syntax(text, error)}"
        ) from error


def settings_text(path: Path) -> str:
    """The file's text as editors save it, byte order mark or not; empty if there is no file."""
    try:
        raw = path.read_bytes()
        return raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        raise SetupError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error


def _validated(values: dict[str, Any], located: Settings | None) -> Settings:
    try:
        return Settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        where = f"in {located.file}" if located else f"(GRAPHMEM_{name.upper()})"
        cause = "there is no such setting" if name not in Settings.model_fields else problem["msg"]
        place = _place(problem["loc"]) if name == "routes" else name
        cause = cause.removeprefix("Value error, ")
        text = settings_text(located.file) if located else ""
        slip = typos.of_setting(text, name, Settings.model_fields)
        raise SetupError(f"Bad setting {place!r} {where}: {cause}.{slip}") from error


def _place(path: tuple[int | str, ...]) -> str:
    """Such as `routes.chat[0].url`."""
    steps = (f"[{it}]" if isinstance(it, int) else f".{it}" for it in path if it != "[key]")
    return "".join(steps).removeprefix(".")
