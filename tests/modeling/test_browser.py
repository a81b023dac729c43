from playwright.sync_api import expect

from lscd_site.accounts.models import User
from tests.modeling import tiny
from tests.support import import_files


def test_an_admin_composes_a_model_and_follows_it_to_a_word(
    empty_project, page_of, worker, tiny_model
):
    import_files(empty_project, tiny.wug_files())
    User.objects.create_superuser("root")
    page = page_of("root")
    page.goto("/projects/test/models/")
    page.get_by_role("link", name="Run a model").click()
    page.get_by_role("link", name="Compose your own model").click()
    page.get_by_label("Encoder", exact=True).fill(tiny_model)
    page.get_by_text("Change", exact=True).click()
    page.get_by_label("Change measure").select_option("Optimal transport")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#score")).to_contain_text(".", timeout=90_000)
    page.locator("svg a[aria-label^=crane] circle").dispatch_event("click")
    expect(page.get_by_role("heading", level=1)).to_have_text("New usages of crane")
    page.get_by_role("link", name="Models").click()
    expect(page.get_by_role("row").filter(has_text="optimal transport")).to_contain_text("this one")
