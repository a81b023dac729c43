from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from lscd_site.annotation.models import Judgment
from lscd_site.datasets.models import Batch, Usage
from tests.support import answer, compute_gold, import_files, open_study, turn

ROWS = 12_000


def test_answers_are_saved_while_an_import_is_half_written(project, client_of):
    study, client = open_study(project), client_of("annotator1")
    item = turn(client, study).json()["items"][0]
    table = "word,period,text\n" + "".join(f"bat,1900,bat number {n}\n" for n in range(ROWS))

    def import_and_compute():
        import_files(project, {"big.csv": table})
        compute_gold(project)
        connection.close()

    sent, meanwhile, visible = 0, 0, set()
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(import_and_compute)
        while not job.done():
            staging = Batch.objects.exists()
            assert answer(client, study, item, 3).status_code == 200
            sent += 1
            meanwhile += staging and Batch.objects.exists()
            visible.add(Usage.objects.count())
    job.result()
    assert meanwhile > 0
    assert Judgment.objects.count() == sent
    assert visible <= {4, 4 + ROWS}
