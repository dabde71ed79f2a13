"""Kotlin: kotlin.test, Kotest and MockK, and all that Java's tests use."""

from checks.languages.conventions import Conventions

CONVENTIONS = Conventions(
    reader="Kotlin",
    extensions=(".kt", ".kts"),
    test_classes=(r"(Tests?|Specs?|IT|TestCase|^Test[A-Z]\w*)\.kt$",),
    builds=(r"\.gradle\.kts$",),
    marked=True,
)
