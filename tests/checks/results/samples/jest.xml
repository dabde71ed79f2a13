<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="5" failures="1" errors="0" time="2.453">
  <testsuite name="fares" errors="0" failures="1" skipped="1" timestamp="2026-12-31T00:34:06" time="1.567" tests="5">
    <testcase classname="fares child" name="fares child" time="0.008">
    </testcase>
    <testcase classname="fares adult" name="fares adult" time="0.01">
      <failure>Error: wrong fare
    at Object.&lt;anonymous&gt; (/ci/shop/test/fares.test.js:4:11)
    at Promise.finally.completed (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/ci/shop/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/ci/shop/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/ci/shop/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/ci/shop/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="fares senior" name="fares senior" time="0">
      <skipped/>
    </testcase>
    <testcase classname="fares rows for age 2" name="fares rows for age 2" time="0.001">
    </testcase>
    <testcase classname="fares rows for age 5" name="fares rows for age 5" time="0.001">
    </testcase>
  </testsuite>
</testsuites>