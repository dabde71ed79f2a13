"""Loopback stand-ins for the test management systems, built from the sources that each adapter names."""

import base64
import json
import re
import threading
import time
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs


class Vendor:
    """Serves `answer`. `fault` stands in for it while set: a (status, headers, body), or a function of the request."""

    def __init__(self):
        self.requests = []
        self.fault = None
        self.delay = 0
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.vendor = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        self.thread = threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True)
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
        self.thread.join()

    def answer(self, method, path, authorization, body):
        return 200, {}


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        vendor = self.server.vendor
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "null")
        vendor.requests.append((self.command, self.path))
        time.sleep(vendor.delay)
        fault = vendor.fault(self.command, self.path) if callable(vendor.fault) else vendor.fault
        if fault:
            status, headers, content = fault
        else:
            status, value = vendor.answer(self.command, self.path, self.headers.get("Authorization"), body)
            headers, content = {"Content-Type": "application/json"}, json.dumps(value)
        self.send_response(status)
        for name, value in {"Content-Length": len(content.encode()), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content.encode())

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *_):
        pass


def _basic(pair):
    return "Basic " + base64.b64encode(pair.encode()).decode()


def _query(path):
    return {name: values[0] for name, values in parse_qs(path.partition("?")[2]).items()}


class Rail(Vendor):
    """TestRail. It has one run, 7."""

    credential = "robot@example.invalid:api-key"

    def __init__(self):
        super().__init__()
        self.cases, self.shared, self.results = {}, {}, []

    def answer(self, method, path, authorization, body):
        if authorization != _basic(self.credential):
            return 401, {"error": "Authentication failed"}
        call, *ids = path.removeprefix("/index.php?/api/v2/").partition("&")[0].split("/")
        ids = [int(part) for part in ids]
        if (method, call) == ("GET", "get_shared_step") and ids[0] in self.shared:
            return 200, {"id": ids[0], "custom_steps_separated": self.shared[ids[0]]}
        if ids[-1] not in self.cases or ids[:-1] not in ([], [7]):
            return 400, {"error": "Field :case_id is not a valid test case."}
        if (method, call) == ("GET", "get_case"):
            empty = dict.fromkeys(("refs", "custom_preconds", "custom_steps", "custom_steps_separated"))
            return 200, {"id": ids[0], **empty, **self.cases[ids[0]]}
        if (method, call) == ("GET", "get_results_for_case"):
            offset = int(_query(path).get("offset", 0))
            rest = [result for result in self.results if result["case_id"] == ids[1]][offset:]
            more = f"/api/v2/{call}/7/{ids[1]}&limit=250&offset={offset + 250}" if len(rest) > 250 else None
            return 200, {"offset": offset, "limit": 250, "_links": {"next": more, "prev": None}, "results": rest[:250]}
        if (method, call) == ("POST", "add_result_for_case") and body["status_id"] in (1, 2, 4, 5):
            self.results.append({"case_id": ids[1], **body})
            return 200, self.results[-1]
        return 400, {"error": "Invalid request"}


class Zephyr(Vendor):
    """Zephyr Scale. Its pages hold at most two values, whatever is asked for."""

    credential = "zephyr-token"

    def __init__(self):
        super().__init__()
        self.cases, self.steps, self.scripts, self.results = {}, {}, {}, []

    def answer(self, method, path, authorization, body):
        if authorization != f"Bearer {self.credential}":
            return 401, {"error": "Unknown token"}
        query = _query(path)
        match [method, *path.partition("?")[0].split("/")[2:]]:
            case ["GET", "testcases", key] if key in self.cases:
                return 200, {"key": key, **self.cases[key]}
            case ["GET", "testcases", key, "teststeps"] if key in self.steps:
                return 200, self._page(self.steps[key], query)
            case ["GET", "testcases", key, "testscript"] if key in self.scripts:
                return 200, self.scripts[key]
            case ["GET", "testexecutions"]:
                return 200, self._page([r for r in self.results if r["testCaseKey"] == query["testCase"]], query)
            case ["POST", "testexecutions"] if body["statusName"] in ("Pass", "Fail", "Blocked", "Not Executed"):
                self.results.append(body)
                return 201, {"id": len(self.results)}
        return 404, {"errorCode": 404}

    def _page(self, values, query):
        start = int(query["startAt"])
        return {
            "startAt": start,
            "total": len(values),
            "isLast": start + 2 >= len(values),
            "values": values[start:][:2],
        }


class Xray(Vendor):
    credential = "client:secret"

    def __init__(self):
        super().__init__()
        self.cases, self.preconditions, self.results = {}, {}, []

    def answer(self, method, path, authorization, body):
        if path == "/api/v2/authenticate":
            known = body == {"client_id": "client", "client_secret": "secret"}
            return (200, "a-jwt") if known else (401, {"error": "Authentication failed"})
        if authorization != "Bearer a-jwt":
            return 401, {"error": "Could not find authentication data"}
        if path == "/api/v2/import/execution" and body["tests"][0]["status"] in ("PASSED", "FAILED", "TODO"):
            self.results.append(body)
            return 200, {"key": "SHOP-900"}
        if path != "/api/v2/graphql" or any(int(n) > 100 for n in re.findall(r"limit: (\d+)", body["query"])):
            return 400, {"error": "Invalid request"}
        key = re.fullmatch(r'key = "(.*)"', body["variables"]["jql"])[1]
        if "getExpandedTests" in body["query"]:
            return 200, {"data": {"getExpandedTests": {"results": [self.cases[key]] if key in self.cases else []}}}
        name = "testRuns" if "testRuns" in body["query"] else "preconditions"
        runs = [report["tests"][0] for report in self.results if report["tests"][0]["testKey"] == key]
        values = runs if name == "testRuns" else self.preconditions.get(key, [])
        page = {"total": len(values), "results": values[body["variables"]["start"] :][:100]}
        return 200, {"data": {"getTests": {"results": [{name: page}]}}}


class Azure(Vendor):
    """Azure DevOps. Every case has two test points in suite 4 of plan 3."""

    credential = "azure-pat"

    def __init__(self):
        super().__init__()
        self.cases, self.runs = {}, []

    @staticmethod
    def step(action, expected=""):
        texts = (
            f'<parameterizedString isformatted="true">{escape(t)}</parameterizedString>' for t in (action, expected)
        )
        return f'<step id="2" type="ValidateStep">{"".join(texts)}<description/></step>'

    def answer(self, method, path, authorization, body):
        if authorization != _basic(f":{self.credential}"):
            return 203, "<html>Sign in</html>"
        query = _query(path)
        if query.get("api-version") != "7.1" or not path.startswith("/acme/Web%20Shop/_apis/"):
            return 400, {"message": "Invalid request"}
        match [method, *path.partition("?")[0].lower().split("/")[4:]]:
            case ["GET", "wit", "workitems", number] if int(number) in self.cases:
                fields = {"System.WorkItemType": "Test Case"} | self.cases[int(number)]
                return 200, {"id": int(number), "fields": fields}
            case ["GET", "wit", "workitemtypecategories", "microsoft.testcasecategory"]:
                return 200, {"workItemTypes": [{"name": "Test Case"}, {"name": "Testfall"}]}
            case ["GET", "test", "plans", "3", "suites", "4", "points"]:
                return 200, self._page([{"id": 31}, {"id": 32}] * (int(query["testCaseId"]) in self.cases), query)
            case ["GET", "test", "runs"]:
                return 200, self._page(self.runs, query)
            case ["POST", "test", "runs"]:
                results = [{"id": 100000 + at, "point": point} for at, point in enumerate(body["pointIds"])]
                self.runs.append({**body, "id": len(self.runs), "state": "InProgress", "results": results})
                return 200, self.runs[-1]
            case ["GET", "test", "runs", run, "results"]:
                return 200, self._page(self.runs[int(run)]["results"], query)
            case ["PATCH", "test", "runs", run, "results"]:
                for result in body:
                    self.runs[int(run)]["results"][result["id"] - 100000].update(result)
                return 200, {"count": len(body)}
            case ["PATCH", "test", "runs", run]:
                self.runs[int(run)].update(body)
                return 200, self.runs[int(run)]
        return 404, {"message": "Not found"}

    def _page(self, values, query):
        page = values[int(query["$skip"]) :][: int(query["$top"])]
        return {"count": len(page), "value": page}


def environment_for(adapter, url, credential):
    """The variables with which a user names their own host."""
    entry = {"adapter": adapter, "url": url, "auth_env": "CASES_KEY"}
    return {"TRUEGREEN_CASE_SOURCES": json.dumps([entry]), "CASES_KEY": credential}
