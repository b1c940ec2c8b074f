"""What Telegram Desktop exports as JSON: one chat, or a whole account."""

import re
from collections.abc import Iterable, Iterator

from graphmem.domain.import_rows import ImportRow
from graphmem.domain.types import Json

from . import documents, groups
from .entries import list_in, object_in, text_in
from .groups import Group, People, Post
from .options import ImportOptions
from .texts import File, beginning

_ACCOUNT = re.compile(
    r'"(?:personal_information|(?:left_)?chats)"\s*:\s*\{\s*"(?:user_id|about|list)"'
)
_CHAT = re.compile(
    r'"type"\s*:\s*"(?:(?:personal|bot)_chat|saved_messages|(?:private|public)_\w*(?:group|channel))"'
)
_JOINS_ITSELF = ("join_group_by_link", "join_group_by_request")


def is_export(head: str) -> bool:
    return bool(_ACCOUNT.search(head) or (_CHAT.search(head) and '"messages"' in head))


def read(files: Iterable[File], options: ImportOptions) -> Iterator[ImportRow]:
    people = People()
    chats = (it for file in files for it in _chats(file, options))
    return groups.rows_of((_group(place, chat, people) for place, chat in chats), options)


def _chats(file: File, options: ImportOptions) -> Iterator[tuple[str, Json]]:
    if _ACCOUNT.search(beginning(file, options.encoding)):
        for path in ("chats.list", "left_chats.list"):
            yield from (
                (it.place, it.fields) for it in documents.items(file, path, {}, options.encoding)
            )
    else:
        yield from ((file.name, it.fields) for it in documents.objects(file, (), options.encoding))


def _group(place: str, chat: Json, people: People) -> Group:
    messages = [*map(object_in, list_in(chat.get("messages")))]
    bot = chat.get("name") if chat.get("type") == "bot_chat" else None
    posts = [_post(f"{place}, message {at}", it, people, bot) for at, it in enumerate(messages, 1)]
    return Group(f"telegram-{chat.get('id') or chat.get('name')}", text_in(chat.get("name")), posts)


def _post(place: str, message: Json, people: People, bot: object) -> Post:
    """`date` is on the exporting computer's clock, so it serves only in older exports."""
    time, own = message.get("date_unixtime") or message.get("date"), str(message.get("id"))
    if message.get("type") == "message":
        sender = people.name(message.get("from_id"), message.get("from"))
        text = _words(message.get("text") or message.get("rich_message"))
        is_bot = bool(bot) and message.get("from") == bot
        return Post(
            place, time, sender, text, own, is_forwarded="forwarded_from" in message, is_bot=is_bot
        )
    actor, action = (
        people.name(message.get("actor_id"), message.get("actor")),
        message.get("action"),
    )
    members = [it for it in list_in(message.get("members")) if isinstance(it, str)]
    joined = members if action in ("create_group", "invite_members") else []
    return Post(
        place,
        time,
        sender="" if str(message.get("actor_id")).startswith("channel") else actor,
        text=text_in(action),
        joined=[actor] if action in _JOINS_ITSELF else joined,
        left=members if action == "remove_members" else (),
        is_notice=True,
    )


def _words(text: object) -> str:
    """Formatting cuts a sentence into pieces, which have their own spaces."""
    if isinstance(text, dict):
        return "\n".join(map(_words, list_in(text.get("blocks")))) or _words(text.get("text"))
    return "".join(map(_words, text)) if isinstance(text, list) else text_in(text)
