<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="/ci/shop/tests" tests="5" assertions="4" errors="0" warnings="0" failures="1" skipped="1" time="0.038391">
    <testsuite name="Shop\Tests\FaresTest" file="/ci/shop/tests/FaresTest.php" tests="5" assertions="4" errors="0" warnings="0" failures="1" skipped="1" time="0.038391">
      <testcase name="testChild" class="Shop\Tests\FaresTest" classname="Shop.Tests.FaresTest" file="/ci/shop/tests/FaresTest.php" line="6" assertions="1" time="0.025751"/>
      <testcase name="testAdult" class="Shop\Tests\FaresTest" classname="Shop.Tests.FaresTest" file="/ci/shop/tests/FaresTest.php" line="7" assertions="1" time="0.001474">
        <failure type="PHPUnit\Framework\ExpectationFailedException">Shop\Tests\FaresTest::testAdult
[31mwrong fare[0m
Failed asserting that 200 is identical to 250.

/ci/shop/tests/FaresTest.php:7</failure>
      </testcase>
      <testcase name="testSenior" class="Shop\Tests\FaresTest" classname="Shop.Tests.FaresTest" file="/ci/shop/tests/FaresTest.php" line="8" assertions="0" time="0.007515">
        <skipped/>
      </testcase>
      <testsuite name="Shop\Tests\FaresTest::testRows" tests="2" assertions="2" errors="0" warnings="0" failures="0" skipped="0" time="0.003651">
        <testcase name="testRows with data set #0" class="Shop\Tests\FaresTest" classname="Shop.Tests.FaresTest" file="/ci/shop/tests/FaresTest.php" line="10" assertions="1" time="0.003611"/>
        <testcase name="testRows with data set #1" class="Shop\Tests\FaresTest" classname="Shop.Tests.FaresTest" file="/ci/shop/tests/FaresTest.php" line="10" assertions="1" time="0.000040"/>
      </testsuite>
    </testsuite>
  </testsuite>
</testsuites>
