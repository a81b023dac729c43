import math
import re
import time
import uuid

from benchmarks.tools.base import PASSWORD, USAGES, Tool, sentence

API = "/api/projects/bench/"


class Workbench(Tool):
    def open(self) -> None:
        """Start the server, with an admin and an empty project."""
        self.launch("serve", "--port", self.port, ready="/healthz", LSCD_HOME=str(self.folder))
        setup = re.findall(r"/setup/\S+", self.log.read_text())[0]
        self.call("GET", setup)
        self.call(
            "POST", setup, data={"username": "a", "password1": PASSWORD, "password2": PASSWORD}
        )
        self.call("POST", "/api/projects/", json={"slug": "bench", "name": "Benchmark"})

    def finish(self, job: int) -> None:
        while not (state := self.call("GET", f"{API}jobs/{job}/").json())["finished"]:
            time.sleep(0.2)
        if state["error"]:
            raise RuntimeError(state["error"])

    def start(self, items: int) -> None:
        self.open()
        words = math.ceil(items / math.comb(USAGES, 2))
        rows = [f"word{w}\t{u % 2}\t{sentence(w, u)}" for w in range(words) for u in range(USAGES)]
        table = {"files": ("usages.tsv", "\n".join(["word\tperiod\ttext", *rows]))}
        self.finish(self.call("POST", API + "imports/", files=table).json()["id"])
        share = math.ceil(100 * items / words / math.comb(USAGES, 2))
        body = {"name": "Pairs", "design": "share", "size": share}
        study = self.call("POST", API + "studies/", json=body).json()
        self.finish(study["job"])
        self.study = f"{API}studies/{study['id']}/"
        self.label_page = self.study.removeprefix("/api") + "label/"
        self.hand = self.call("POST", self.study + "turn/", json={}).json()["hand"]

    def round_trip(self) -> None:
        answer = {"key": uuid.uuid4().hex, "item": self.hand[0], "label": 3, "seconds": 5}
        body = {"answers": [answer], "have": self.hand[1:]}
        self.hand = self.call("POST", self.study + "turn/", json=body).json()["hand"]

    def stored(self) -> int:
        return self.call("GET", self.study).json()["answered"]
