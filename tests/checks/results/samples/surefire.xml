<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="shop.FaresTest" time="0.991" tests="5" errors="0" skipped="1" failures="1">
  <properties>
  </properties>
  <testcase name="senior" classname="shop.FaresTest" time="0">
    <skipped message="void shop.FaresTest.senior() is @Disabled"/>
  </testcase>
  <testcase name="rows{int}[1]" classname="shop.FaresTest" time="0.367"/>
  <testcase name="rows{int}[2]" classname="shop.FaresTest" time="0"/>
  <testcase name="adult" classname="shop.FaresTest" time="0.113">
    <failure message="&amp;#27;[31mwrong fare&amp;#27;[0m ==&gt; expected: &lt;250&gt; but was: &lt;200&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: &amp#27;[31mwrong fare&amp#27;[0m ==> expected: <250> but was: <200>
	at shop.FaresTest.adult(FaresTest.java:11)
]]></failure>
  </testcase>
  <testcase name="child" classname="shop.FaresTest" time="0"/>
</testsuite>