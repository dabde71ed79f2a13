<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="Shop.Tests.dll" tests="5" skipped="1" failures="1" errors="0" time="0.02" hostname="ci" id="0" package="Shop.Tests.dll">
    <properties />
    <testcase classname="Shop.Tests.FaresTests" name="Child" time="0.001" />
    <testcase classname="Shop.Tests.FaresTests" name="Adult" time="0.004">
      <failure type="failure" message="wrong fare">at Shop.Tests.FaresTests.Adult() in /ci/shop/Shop.Tests/FaresTests.cs:line 8</failure>
    </testcase>
    <testcase classname="Shop.Tests.FaresTests" name="Senior" time="0.001">
      <skipped />
    </testcase>
    <testcase classname="Shop.Tests.FaresTests" name="Rows(age: 2)" time="0.001" />
    <testcase classname="Shop.Tests.FaresTests" name="Rows(age: 5)" time="0.001" />
  </testsuite>
</testsuites>
