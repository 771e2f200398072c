"""What people may type. It is stored as text and shown as text, so markup needs no guard here."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

from ..limits import MAX_MESSAGE, MAX_NAME, MAX_PASSWORD, MIN_PASSWORD

# Letters that show as nothing, with which one name could pass for another.
_INVISIBLE = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\U000e0100-\U000e01ef]")


def _tidy_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", name).split())
    if not 0 < len(name) <= MAX_NAME:
        raise ValueError(f"a name has 1 to {MAX_NAME} characters")
    if not name.isprintable() or _INVISIBLE.search(name):
        raise ValueError("a name may hold no control or invisible character")
    return name


def _tidy_message(text: str) -> str:
    text = "\n".join(text.splitlines()).strip()
    if not text:
        raise ValueError("the message is empty")
    if any(unicodedata.category(one) == "Cc" and one not in "\n\t" for one in text):
        raise ValueError("a message may hold no control character")
    return text


def _tidy_password(password: str) -> str:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password)


def folded(name: str) -> str:
    """Two names that fold alike are the same."""
    return re.sub("[\ufe00-\ufe0f]", "", name).casefold()


TypedName = Annotated[str, Field(min_length=1, max_length=4 * MAX_NAME), AfterValidator(_tidy_name)]
MessageText = Annotated[
    str, Field(min_length=1, max_length=MAX_MESSAGE), AfterValidator(_tidy_message)
]
Password = Annotated[str, Field(max_length=MAX_PASSWORD), AfterValidator(_tidy_password)]
NewPassword = Annotated[
    str, Field(min_length=MIN_PASSWORD, max_length=MAX_PASSWORD), AfterValidator(_tidy_password)
]
