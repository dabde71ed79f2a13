"""Ruby: RSpec, Minitest in both styles, test-unit and Rails."""

from checks.languages.conventions import Conventions

CONVENTIONS = Conventions(
    reader="Ruby",
    extensions=(".rb",),
    helpers=(r"(^|/)spec_helper\.\w+$",),
    builds=(r"(^|/)(Rakefile|Gemfile)[^/]*$", r"\.gemspec$"),
    marked=True,
)
