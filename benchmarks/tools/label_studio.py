from itertools import batched

from benchmarks.tools.base import PASSWORD, Tool, pairs

CONFIG = """<View><Text name="a" value="$a"/><Text name="b" value="$b"/>
<Choices name="relatedness" toName="a"><Choice value="1"/><Choice value="2"/><Choice value="3"/>
<Choice value="4"/></Choices></View>"""
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


class LabelStudio(Tool):
    def start(self, items: int) -> None:
        place = ("--data-dir", self.folder, "--internal-host", "127.0.0.1", "--port", self.port)
        self.launch("start", "--no-browser", *place, ready="/user/signup/", **QUIET)
        account = {"email": "a@example.org", "password": PASSWORD, "how_find_us": "Other"}
        self.call("POST", "/user/signup/", data=account)
        body = {"title": "Pairs", "label_config": CONFIG}
        self.project = self.call("POST", "/api/projects/", json=body).json()["id"]
        for chunk in batched(pairs(items), 20_000, strict=False):
            tasks = [{"a": a, "b": b} for a, b in chunk]
            self.call("POST", f"/api/projects/{self.project}/import", json=tasks)
        self.label_page = f"/projects/{self.project}/data?labeling=1"
        self.task = self._next()

    def round_trip(self) -> None:
        choice = {"from_name": "relatedness", "to_name": "a", "type": "choices"}
        body = {"result": [choice | {"value": {"choices": ["3"]}}]}
        self.call("POST", f"/api/tasks/{self.task}/annotations/", json=body)
        self.task = self._next()

    def stored(self) -> int:
        return self.call("GET", f"/api/projects/{self.project}/").json()["total_annotations_number"]

    def _next(self) -> int:
        return self.call("GET", f"/api/projects/{self.project}/next/").json()["id"]
