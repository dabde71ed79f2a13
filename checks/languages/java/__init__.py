"""Java: JUnit 3, 4 and 5, TestNG, AssertJ, Truth, Hamcrest and Mockito."""

from checks.languages.conventions import Conventions

CONVENTIONS = Conventions(
    reader="Java",
    extensions=(".java",),
    test_classes=(r"(Tests?|Specs?|IT|TestCase|^Test[A-Z]\w*)\.java$",),
    builds=(r"(^|/)pom\.xml$", r"\.gradle$"),
    marked=True,
)
