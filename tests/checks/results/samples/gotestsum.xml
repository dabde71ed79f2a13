<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="6" failures="1" errors="0" time="120.794282">
	<testsuite tests="6" failures="1" time="0.024000" name="example.com/shop/fares" timestamp="2026-12-31T00:34:24Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/shop/fares" name="TestAdult" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestAdult&#xA;    fares_test.go:7: �[31mwrong fare�[0m&#xA;--- FAIL: TestAdult (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/fares" name="TestSenior" time="0.000000">
			<skipped message="=== RUN   TestSenior&#xA;    fares_test.go:9: later&#xA;--- SKIP: TestSenior (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.com/shop/fares" name="TestChild" time="0.000000"></testcase>
		<testcase classname="example.com/shop/fares" name="TestRows/two" time="0.000000"></testcase>
		<testcase classname="example.com/shop/fares" name="TestRows/five" time="0.000000"></testcase>
		<testcase classname="example.com/shop/fares" name="TestRows" time="0.000000"></testcase>
	</testsuite>
</testsuites>