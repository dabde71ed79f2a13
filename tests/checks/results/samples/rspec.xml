<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="rspec" tests="5" skipped="1" failures="1" errors="0" time="0.224202" timestamp="2026-12-31T00:38:11+00:00" hostname="ci">
<properties>
<property name="seed" value="57400"/>
</properties>
<testcase classname="spec.fares_spec" name="fares child" file="./spec/fares_spec.rb" time="0.014127"></testcase>
<testcase classname="spec.fares_spec" name="fares adult" file="./spec/fares_spec.rb" time="0.181757"><failure message="\e[31mwrong fare\e[0m" type="RSpec::Expectations::ExpectationNotMetError">Failure/Error: it(&quot;adult&quot;) { expect(200).to eq(250), &quot;\e[31mwrong fare\e[0m&quot; }
  \e[31mwrong fare\e[0m
./spec/fares_spec.rb:3:in `block (2 levels) in &lt;top (required)&gt;&apos;</failure></testcase>
<testcase classname="spec.fares_spec" name="fares senior" file="./spec/fares_spec.rb" time="0.000075"><skipped/></testcase>
<testcase classname="spec.fares_spec" name="fares rows for age 2" file="./spec/fares_spec.rb" time="0.004986"></testcase>
<testcase classname="spec.fares_spec" name="fares rows for age 5" file="./spec/fares_spec.rb" time="0.000222"></testcase>
</testsuite>
