"""Go: testing, testify, Ginkgo and Gomega, gocheck, quicktest, gotest.tools and GoConvey."""
