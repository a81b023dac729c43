import json
import re

from benchmarks.tools.base import PASSWORD, Tool, pairs

CONFIG = {
    "annotation_task_name": "Pairs",
    "task_dir": ".",
    "output_annotation_dir": "out",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True, "users": []},
    "host": "127.0.0.1",
    # Without a cap it gives the annotator every item, and is much slower.
    "max_annotations_per_user": 500,
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "relatedness",
            "description": "How related?",
            "labels": ["1", "2", "3", "4"],
        }
    ],
}


class Potato(Tool):
    label_page = "/annotate"

    def start(self, items: int) -> None:
        rows = ({"id": str(n), "text": " ".join(pair)} for n, pair in enumerate(pairs(items)))
        (self.folder / "items.jsonl").write_text("\n".join(map(json.dumps, rows)))
        (self.folder / "config.yaml").write_text(json.dumps(CONFIG))
        self.launch("start", "config.yaml", "-p", self.port, ready="/")
        self.call("POST", "/register", data={"email": "a", "pass": PASSWORD})
        self.page = self.call("GET", "/annotate").text

    def round_trip(self) -> None:
        item = re.findall(r'id="instance_id"[^>]*value="([^"]*)"', self.page)[0]
        answer = {"annotations": {"relatedness:3": "3"}, "span_annotations": []}
        self.call("POST", "/updateinstance", json={"instance_id": item} | answer)
        body = {"action": "next_instance", "instance_id": item}
        self.page = self.call("POST", "/annotate", json=body).text

    def stored(self) -> int:
        state = json.loads(next(self.folder.glob("out/*/user_state.json")).read_text())
        return sum(map(bool, state["instance_id_to_label_to_value"].values()))
