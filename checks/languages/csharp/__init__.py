"""C#: xUnit, NUnit, MSTest, FluentAssertions, Shouldly, Moq and NSubstitute."""

from checks.languages.conventions import Conventions

CONVENTIONS = Conventions(
    reader="CSharp",
    extensions=(".cs", ".CS", ".Cs", ".cS"),  # MSBuild's `**/*.cs` ignores letter case on every system
    test_classes=(r"(Tests?|Specs?|IT|TestCase|^Test[A-Z]\w*)\.(?i:cs)$",),
    builds=(r"(^|/)global\.jsonc?$", r"\.(?i:csproj|props|targets|sln)$"),
    marked=True,
)
