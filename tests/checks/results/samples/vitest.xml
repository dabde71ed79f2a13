<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="5" failures="1" errors="0" time="0.056447294">
    <testsuite name="test/fares.test.js" timestamp="2026-12-31T00:34:11.918Z" hostname="ci" tests="5" failures="1" errors="0" skipped="1" time="0.056447294">
        <testcase classname="test/fares.test.js" name="fares &gt; child" time="0.011536916">
        </testcase>
        <testcase classname="test/fares.test.js" name="fares &gt; adult" time="0.019854989">
            <failure message="[31mwrong fare[0m" type="Error">
Error: wrong fare
 ❯ test/fares.test.js:4:11
            </failure>
        </testcase>
        <testcase classname="test/fares.test.js" name="fares &gt; senior" time="0">
            <skipped/>
        </testcase>
        <testcase classname="test/fares.test.js" name="fares &gt; rows for age 2" time="0.000715147">
        </testcase>
        <testcase classname="test/fares.test.js" name="fares &gt; rows for age 5" time="0.000244625">
        </testcase>
    </testsuite>
</testsuites>
