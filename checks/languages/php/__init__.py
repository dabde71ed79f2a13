"""PHP: PHPUnit and Pest."""

from checks.languages.conventions import Conventions

CONVENTIONS = Conventions(
    reader="PHP",
    extensions=(".php",),
    test_classes=(r"(Tests?|Specs?|IT|TestCase)\.php$",),
    builds=(r"(^|/)(composer\.jsonc?|phpunit[\w.]*)$",),
    marked=True,
)
