"""The real server with its Celery workers."""

import re
import signal
import time

import psutil
import requests

from tests.fixtures.database import PASSWORD


def eventually(check):
    for _ in range(600):
        if found := check():
            return found
        time.sleep(0.2)
    raise AssertionError("it never happened")


def test_the_demo_gets_gold_from_a_worker_that_was_killed_and_ctrl_c_stops_all(installation):
    with installation.serve("--demo") as server, requests.Session() as http:
        assert http.get(server.url + "/healthz").status_code == 200
        process = psutil.Process(server.process.pid)
        for worker in process.children():
            worker.kill()

        token = re.findall(r'csrfmiddlewaretoken" value="(\w+)', http.get(server.link).text)[0]
        account = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD}
        http.post(server.link, account | {"csrfmiddlewaretoken": token})
        api = server.url + "/api/projects/demo/"
        eventually(lambda: http.get(api + "gold/").json()["agreement"])
        assert "model-labelled" in http.get(server.url + "/projects/demo/").text
        assert http.get(api + "disagreements/").json()["count"] > 0
        eventually(lambda: len(http.get(server.url + "/api/my/studies/").json()) == 2)

        workers = process.children()
        assert len(workers) == 2
        process.send_signal(signal.SIGINT)
        server.process.wait(30)
        assert not any(worker.is_running() for worker in workers)
