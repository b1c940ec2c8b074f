"""The roles that the command line names, and the settings and models behind each."""

from graphmem.inference.catalogue import CatalogueEntry, Role
from graphmem.inference.hardware import Hardware
from graphmem.settings import Settings
from graphmem.settings.routes import ROLES, RouteTarget

SETTING_OF = {
    "generate": "llm_model",
    "derive": "derive_model",
    "chat": "chat_model",
    "embed": "embed_model",
    "entail": "entail_model",
    "rerank": "rerank_model",
}
# `generate` is only a way to say both `derive` and `chat`.
SERVED_ROLES = ("derive", "chat", "embed", "entail", "rerank")
_ENCODING_ROLES: tuple[Role, ...] = ("embed", "entail", "rerank")


def catalogue_role(role: str) -> Role:
    return next((known for known in _ENCODING_ROLES if known == role), "generate")


def endpoint_of(role: str, settings: Settings) -> str | None:
    """Where the model that `SETTING_OF[role]` names is served, if not here."""
    if catalogue_role(role) != "generate":
        return settings.embed_url if role == "embed" else None
    return getattr(settings, f"{role}_url", None) or settings.llm_url


def served_roles(settings: Settings) -> dict[str, tuple[RouteTarget, ...]]:
    """Each role's targets in order, leaving out the roles that only inherit theirs."""
    generating = [role for role in ROLES if role in SERVED_ROLES or role in settings.routes]
    return {role: settings.route_for(role) for role in generating} | {
        role: (
            RouteTarget.model_construct(
                model=getattr(settings, SETTING_OF[role]), url=endpoint_of(role, settings)
            ),
        )
        for role in _ENCODING_ROLES
        if getattr(settings, role, True)
    }


def role_choices(role: str, target: RouteTarget, hardware: Hardware) -> list[CatalogueEntry]:
    """What a server would try for a local `target` of `role`, in order."""
    from graphmem.inference.loader import choices_for

    return choices_for(catalogue_role(role), target.model, hardware)
