<testsuite name="Mocha Tests" tests="5" failures="0" errors="1" skipped="1" timestamp="Thu, 31 Dec 2026 00:34:22 GMT" time="0.007">
<testcase classname="fares" name="child" file="/ci/shop/test/fares.js" time="0"/>
<testcase classname="fares" name="adult" file="/ci/shop/test/fares.js" time="0.001"><failure>wrong fare

      + expected - actual

      -200
      +250
      
AssertionError [ERR_ASSERTION]: wrong fare
    at Context.&#x3C;anonymous&#x3E; (test/fares.js:6:28)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="fares" name="senior" file="/ci/shop/test/fares.js" time="0"><skipped/></testcase>
<testcase classname="fares by age" name="rows for age 2" file="/ci/shop/test/fares.js" time="0"/>
<testcase classname="fares by age" name="rows for age 5" file="/ci/shop/test/fares.js" time="0"/>
</testsuite>
