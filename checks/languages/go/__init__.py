"""Go: testing, testify, Ginkgo and Gomega, gocheck, quicktest, gotest.tools and GoConvey."""

from checks.languages.conventions import Conventions

CONVENTIONS = Conventions(reader="Go", extensions=(".go",), builds=(r"(^|/)go\.(mod|sum)$",))
