"""C#: xUnit, NUnit, MSTest, FluentAssertions, Shouldly, Moq and NSubstitute."""
