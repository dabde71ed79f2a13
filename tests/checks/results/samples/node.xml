<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="fares" time="0.030769" disabled="0" errors="0" tests="4" failures="1" skipped="1" hostname="ci">
		<testcase name="child" time="0.010264" classname="test"/>
		<testcase name="adult" time="0.001037" classname="test" failure="[31mwrong fare[0m">
			<failure type="testCodeFailure" message="[31mwrong fare[0m">
Error [ERR_TEST_FAILURE]: [31mwrong fare[0m
    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: [31mwrong fare[0m
      at TestContext.&lt;anonymous> (/ci/shop/test/fares.js:6:28)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1135:7)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: false,
    code: 'ERR_ASSERTION',
    actual: 200,
    expected: 250,
    operator: '=='
  }
}
			</failure>
		</testcase>
		<testcase name="senior" time="0.000250" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testsuite name="by age" time="0.017037" disabled="0" errors="0" tests="2" failures="0" skipped="0" hostname="ci">
			<testcase name="rows for age 2" time="0.000416" classname="test"/>
			<testcase name="rows for age 5" time="0.000119" classname="test"/>
		</testsuite>
	</testsuite>
	<!-- tests 5 -->
	<!-- suites 2 -->
	<!-- pass 3 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 0 -->
	<!-- duration_ms 805.937058 -->
</testsuites>
