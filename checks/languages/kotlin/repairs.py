"""Kotlin that the grammar misreads, respelled so that it means the same and keeps its lines."""

import re

_TYPE = r"<[A-Z][\w.<>?*, ]{0,120}?(?<=[\w>])"
# Strings and comments are matched so that they are left alone. None can fail once it has begun.
_TEXT = r'//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""+|\Z)|"(?:[^"\\\n]|\\.)*+"?' + r"|'\\?.'|`[^`\n]{1,300}`"
_MISREAD = re.compile(
    rf"{_TEXT}|(?P<dollars>\${{2,9}}(?=\"))"
    rf"|(?P<generic>\b[a-z]\w*+{_TYPE}(?=>(?:\(| ?\{{))|(?<!class )\b[A-Z]\w*+{_TYPE}(?=>\((?!\))))"
)
# A variable may have a modifier's name. At the start of a statement, the grammar takes it for the modifier.
_MODIFIERS = "open|final|abstract|sealed|data|inner|value|enum|annotation|internal|external|inline|operator|const|infix"
_MODIFIERS += "|actual|expect|public|private"
_SOFT_KEYWORD = re.compile(rf"{_TEXT}|(?m:^)(?P<indent>[ \t]*+)(?P<word>{_MODIFIERS})(?=\??\.|\[|!!| [-+]?= | should)")
_REFUSED = re.compile(
    rf"{_TEXT}|(?P<end>(?<=[^\s{{;>])(?= \}}))"
    r"|(?P<head>\bclass \w++(?:<[^\n]{1,120}>)?)(?P<gap>\r?\n)(?P<rest>[ \t]*+(?:@?\w++ ){0,3}constructor\()"
)


def clarified(text: str) -> str:
    """`check<Type>(value)` is read as two comparisons unless a `?` follows the type. `$$"..."` is too new."""
    text = _SOFT_KEYWORD.sub(lambda found: f"{found['indent']}`{found['word']}`" if found["word"] else found[0], text)
    return _MISREAD.sub(lambda found: "" if found["dollars"] else found[0] + "?" * bool(found["generic"]), text)


def mended(text: str) -> str:
    """A member needs a `;` before a `}` on its line, and a primary constructor must start on its class's line."""

    def mend(found: re.Match[str]) -> str:
        if found["head"]:
            return f"{found['head']} {found['rest']}{found['gap']}"
        return found[0] if found["end"] is None else ";"

    return _REFUSED.sub(mend, text)
