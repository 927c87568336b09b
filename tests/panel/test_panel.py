"""The panel, as a person uses it."""

import json
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from veridic import Veridic

MARKUP = "<img src=/x onerror=alert(1)><b>bold</b>"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def go(page, view):
    page.get_by_role("link", name=view).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(view)


def ask(page, text):
    """Returns the turn, once it has come."""
    page.get_by_label("Your question").fill(text)
    turn = page.locator(".turn").nth(page.locator(".turn").count())
    page.keyboard.press("Enter")
    turn.locator(".card").wait_for()
    return turn


def sent(page, path, control):
    """The body that a click posts."""
    with page.expect_response(f"**{path}") as posted:
        control.click()
    assert posted.value.ok
    return posted.value.request.post_data_json


def drop(page, name, *lines):
    page.get_by_label("Your question").wait_for()
    page.evaluate(DROP, [name, "\n".join(lines)])


def test_an_example_is_answered_with_its_proof(page):
    expect(page.locator(".example")).to_have_text(page.request.get("/examples").json())
    button(page, "What is the category of Harbour Lamp?").click()
    expect(page.locator(".sentence")).to_contain_text("Lighting")
    expect(page.locator(".body dd")).to_have_text("the category of Harbour Lamp")
    expect(page.locator(".drawer td")).to_have_text(["Harbour Lamp", "category", "Lighting", "products.csv:2"])
    button(page, "Program").click()
    expect(page.locator("pre")).to_contain_text(".category")
    button(page, "Certificate").click()
    button(page, "Verify").click()
    expect(page.locator(".verdict")).to_contain_text("VerifiedA replay")
    with page.expect_download() as download:
        button(page, "Download").click()
    checked = page.request.post("/verify", data=download.value.path().read_bytes()).json()
    assert (checked["ok"], checked["answers"]) == (True, ["Lighting"])

    changed = json.loads(download.value.path().read_text())
    changed["signatures"][0]["sig"] = changed["signatures"][0]["sig"].swapcase()
    page.route("**/certificates/*", lambda route: route.fulfill(json=changed))
    button(page, "Verify").click()
    expect(page.locator(".verdict")).to_contain_text("Not verified")


def test_groups_are_charted_and_long_answers_are_whole(page):
    turn = ask(page, "What is the total quantity by category?")
    expect(turn.locator(".bars li")).to_have_text(["Lighting8", "Furniture5", "Textiles3"])
    widths = [bar.bounding_box()["width"] for bar in turn.locator(".bars rect").all()]
    assert [round(8 * width / widths[0], 1) for width in widths] == [8, 5, 3]
    button(turn, "Show all 16").click()
    expect(turn.locator(".drawer tbody tr")).to_have_count(16)
    turn = ask(page, "Tell me about Mina Okafor")
    expect(turn.locator(".body tbody tr")).to_have_count(10)
    expect(turn.locator(".chart")).to_have_count(0)


def test_a_conversation_follows_up_survives_a_reload_and_ends(page):
    ask(page, "Who founded Acme?")
    turn = ask(page, "Where was she born?")
    expect(turn.locator(".body dd")).to_have_text(["Where was Mina Okafor born?", "the birthplace of Mina Okafor"])
    ask(page, "Ada Park lives in Oslo")
    page.reload()
    expect(turn.locator(".drawer")).to_contain_text("people.tsv:20")
    button(page, "No").click()
    expect(page.locator(".turn").last).to_contain_text("Nothing was stored.")
    button(page, "New conversation").click()
    page.reload()
    expect(page.get_by_text("What would you like to know?")).to_be_visible()
    expect(ask(page, "Where was she born?")).not_to_contain_text("Lagos")


def test_a_refusal_is_clarified_in_a_click_and_learnt_from(page):
    turn = ask(page, "Who is the captain of Aurora?")
    expect(turn.locator(".reason")).to_have_text("RefusedMore than one match")
    turn.get_by_role("button", name="home port: Oslo").click()
    expect(page.locator(".sentence").last).to_have_text("The captain of Aurora is Tor Lind.")
    expect(page.locator(".choices")).to_have_count(0)
    ask(page, "Who bankrolled Acme?").locator(".option").first.click()
    button(page, "Yes").click()
    expect(page.locator(".turn").last).to_contain_text("Remembered.")
    expect(ask(page, "Who bankrolled Acme Labs?")).to_contain_text("Taught'bankrolled' means founded by")
    expect(ask(page, "What is Ada Park's packet?")).to_contain_text("Induced'packet' means salary")
    expect(ask(page, "Which painter founded Acme?")).to_contain_text("Uncheckedpainter")


def test_feedback(page):
    turn = ask(page, "Where was Ada Park born?")
    assert list(sent(page, "/confirm", button(turn, "Right"))) == ["receipt"]
    expect(turn).to_contain_text("Remembered as right")
    for question, typed, answers in (
        ("Where does Bob Hale live?", "Bergen\n Oslo", ["Bergen", "Oslo"]),
        ("Where was Zoë Brandt born?", "", None),
    ):
        button(turn := ask(page, question), "Wrong").click()
        turn.get_by_label("The right answer").fill(typed)
        assert sent(page, "/feedback", button(turn, "Send for review")) == {"question": question, "answers": answers}
        expect(turn).to_contain_text("Sent for review")


def test_steps_play_one_by_one_and_replay(visit, site):
    page = visit(site, reduced_motion="no-preference")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    ask(page, "Which city is the employer of Ada Park in?")
    reached = page.locator(".step.reached")
    expect(reached).to_have_count(1)
    page.clock.run_for(700)
    expect(reached).to_have_count(3)
    page.clock.run_for(3000)
    captions = ["Question", "Reading", "Accepted", "Look-up", "people.tsv:2", "Look-up", "firms.csv:2", "Answer"]
    expect(reached.locator(".caption")).to_have_text(captions)
    expect(page.locator(".edge")).to_have_count(7)
    page.get_by_role("slider").press("ArrowLeft")
    expect(reached).to_have_count(7)
    button(page, "Replay").click()
    expect(reached).to_have_count(1)


def test_questions_of_other_clients_come_live_linked_and_bounded(visit, serve, folder):
    url, server = serve(folder)
    page = visit(url, expected="net::ERR_")
    go(page, "Graph")
    expect(page.locator(".connection")).to_have_text("Live")
    page.request.post("/run", data={"program": 'thing("Acme").city'})
    for question in ("Who works at Acme?", "What is Ada Park's salary?", "What is the city of Borealis?"):
        page.request.post("/ask", data={"question": question})
    expect(page.locator(".question")).to_have_count(3)

    server.kill()
    expect(page.locator(".connection")).to_have_text("Reconnecting")
    with Veridic.open(folder) as store:
        store.ask("Who is Ada Park's employer?")
        serve(folder, urlsplit(url).port)
        shares = ["employer?Acme$", "Bergen$", "Shares Ada Park$", "Shares 1 fact$"]
        expect(page.locator(".question")).to_have_text([re.compile(each.replace("?", r"\?")) for each in shares])
        assert [page.locator(f".link.{kind}").count() for kind in ("fact", "thing")] == [1, 2]
        page.get_by_role("button", name="Borealis").click()
        expect(page.locator(".step.reached").last).to_contain_text("Bergen")
        expect(page.locator(".link.near")).to_have_count(0)

        list(store.ask_many([f"Who earns more than {salary}?" for salary in range(50)]))
    expect(page.locator(".question").last).to_contain_text("more than 10?")
    expect(page.locator(".question")).to_have_count(40)


def test_namesakes_are_not_linked(visit, serve, empty, write, tmp_path):
    empty.add(write("boats.csv", "id,name,port,crew", "1,Aurora,Oslo,4", "2,Aurora,Bergen,9", "3,Petrel,Molde,2"))
    page = visit(serve(tmp_path / "store")[0])
    go(page, "Graph")
    expect(page.locator(".connection")).to_have_text("Live")
    for question in ("Which boat has port Oslo?", "Which boat has port Bergen?", "Which boat has a crew of 4?"):
        assert empty.ask(question).answers == ["Aurora"]
    expect(page.locator(".question")).to_have_text(
        [re.compile(each) for each in ("4.Aurora$", "n.Aurora$", "Shares Aurora$")]
    )
    expect(page.locator(".link")).to_have_count(1)


def test_an_empty_store_takes_files_and_their_html_stays_text(visit, serve, tmp_path, teams):
    Veridic.open(tmp_path / "store").close()
    page = visit(serve(tmp_path / "store")[0], expected="status of 400")
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    drop(page, "torn.csv", "id,name", "1,Ada", "2,Bob,Hale,x", "3,Tor")
    expect(page.get_by_role("alert")).to_contain_text("torn.csv:3")
    for size in (1, 3):
        drop(page, "a&b.csv", "name,motto,size", f"Acme,{MARKUP},{size}", "Borealis,Onward,2")
        if size == 3:
            button(page, "Replace").click()
        expect(page.locator(".message").last).to_contain_text(
            re.compile(r"a&b.csv: .* added" + ".*retired" * (size > 1))
        )
    expect(page.locator(".examples")).to_contain_text("Acme")

    expect(ask(page, "What is the total size by motto?").locator(".bars li").first).to_have_text(f"{MARKUP}3")
    turn = ask(page, "What is the motto of Acme?")
    for part in (turn.locator(".sentence"), turn.locator(".drawer"), page.locator(".steps")):
        expect(part).to_contain_text(MARKUP)
    for view in ("Ask", "Graph", "Schema", "Ledger"):
        go(page, view)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img, b")).to_have_count(0)

    with page.expect_file_chooser() as chooser:
        button(page, "Add a file").click()
    chooser.value.set_files(teams)
    expect(page.locator("tbody tr").first).to_contain_text("teams.csv")


def test_the_schema_and_the_ledger(page):
    go(page, "Schema")
    expect(page.get_by_role("row", name="products.csv")).to_contain_text("25")
    expect(page.get_by_role("row", name="orders.product_id")).to_contain_text("→ products")
    page.get_by_label("Find a relation").fill("salary")
    expect(page.locator(".relations .lead code")).to_have_text(["salary"])
    go(page, "Ledger")
    page.request.post("/ask", data={"question": "Who owns Acme Labs?"})
    button(page, "Who owns Acme Labs? → Acme").click()
    expect(page.get_by_role("dialog")).to_contain_text("firms.csv:6")
    page.keyboard.press("Escape")
    page.get_by_label("Changes only").check()
    expect(page.locator("tbody tr").last).to_contain_text("99 facts added")
    expect(page.locator("td.kind", has_text="reply")).to_have_count(0)


def test_brains_show_the_gate_and_roll_back_once_confirmed(page):
    def live():
        return next(each["id"] for each in page.request.get("/brains").json()["brains"] if each["live"])

    (decision,) = page.request.get("/brains").json()["decisions"]
    go(page, "Brains")
    expect(page.locator(".scores .score")).to_have_text([*(f"{each:g}" for each in decision["scores"]), "Round 1"])
    expect(page.locator(".decision")).to_contain_text(decision["reasons"][0])
    for verb, answer, brain in (
        ("Roll back", "Cancel", decision["brain"]),
        ("Roll back", "Roll back", "built-in"),
        ("Return", "Return", decision["brain"]),
    ):
        button(page.locator(".brains"), verb).click()
        button(page.get_by_role("dialog"), answer).click()
        expect(page.locator(".brains li", has_text="Live")).to_contain_text(brain[:12])
        assert live() == brain


def test_a_restricted_user_signs_in_and_sees_only_their_part(visit, serve, folder, kept):
    token = kept.users.add("ana", relations=["employer"])
    page = visit(serve(folder)[0], expected="status of 401")
    page.get_by_label("Token").fill("mistaken")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("link")).to_have_text(["Ask", "Graph", "Schema"])
    expect(page.locator(".who")).to_have_text("anaLive")
    expect(button(page, "Add a file")).to_have_count(0)
    assert [token in page.evaluate(f"JSON.stringify({each}Storage)") for each in ("session", "local")] == [True, False]
    drop(page, "more.csv", "a,b")
    expect(page.get_by_role("alert")).to_contain_text("You may not add files")
    button(page, "Dismiss").click()
    turn = ask(page, "Who is Ada Park's employer?")
    assert sent(page, "/feedback", button(turn, "Right"))["program"] == 'thing("Ada Park").employer'
    go(page, "Schema")
    expect(page.locator(".relations .lead code")).to_have_text(["employer"])
    kept.users.remove("ana")
    expect(page.get_by_role("alert")).to_have_text("Your token is no longer accepted.")
    expect(page.locator("body")).not_to_contain_text("employer")


def test_many_groups_and_an_erasure(visit, serve, empty, write, tmp_path):
    rows = (f"Shop{number},Town{number},{number * 7 % 15}" for number in range(15))
    empty.add(write("shops.csv", "name,town,sales", *rows))
    page = visit(serve(tmp_path / "store")[0], expected="404")  # the erasure may overtake the fetch of a receipt
    turn = ask(page, "What is the total sales by town?")
    expect(turn.locator(".bars .value")).to_have_text([str(each) for each in range(14, 2, -1)])
    turn.get_by_text("All 15 rows").click()
    expect(turn.locator(".body").get_by_role("row")).to_have_count(16)
    ask(page, "What is the town of Shop3?")
    empty.erase("Shop3", confirm=True)
    expect(page.locator("main")).not_to_contain_text("Shop3")
    go(page, "Graph")
    expect(page.locator("main")).not_to_contain_text("Shop3")


def test_a_failure_is_a_message_and_keeps_the_question(visit, site):
    page = visit(site, expected="net::ERR_FAILED")
    page.route("**/chat", lambda route: route.abort())
    page.get_by_label("Your question").fill("Who founded Acme?")
    button(page, "Ask").click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")
    expect(page.get_by_label("Your question")).to_have_value("Who founded Acme?")


def test_the_theme_follows_the_system_until_it_is_switched(visit, site):
    page = visit(site, color_scheme="dark")
    dark, light = re.compile(r"rgb\(\d\d,"), re.compile(r"rgb\(2\d\d,")
    expect(page.locator("body")).to_have_css("background-color", dark)
    button(page, "Switch theme").press("Enter")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_nothing_overflows_a_phone(visit, site):
    page = visit(site, viewport={"width": 390, "height": 800}, has_touch=True)
    for question in ("Tell me about Mina Okafor", f"Who is {'x' * 90}?", "How many orders are there by product?"):
        turn = ask(page, question)
    button(turn, "Steps").click()
    expect(page.get_by_role("dialog").locator(".step.reached").last).to_contain_text("Harbour Lamp")
    button(page, "Close").click()
    parts = {"Ask": ".bars", "Graph": ".arcs", "Schema": ".relations", "Ledger": "tbody", "Brains": ".scores svg"}
    for view, part in parts.items():
        go(page, view)
        page.locator(part).wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") == 390, view


def test_a_world_is_chosen_for_one_question_or_picked_for_all(visit, serve, kept, folder, write):
    kept.add(write("raise.csv", "subject,relation,object", "Ada Park,salary,99000"), world="whatif")
    page = visit(serve(folder)[0])
    ask(page, "What is the salary of Ada Park?").get_by_role("button", name="in whatif").click()
    expect(page.locator(".turn").last.locator(".card")).to_contain_text(re.compile("99,?000.*whatif"))
    with page.expect_navigation():
        page.get_by_label("World").select_option("main")
    expect(ask(page, "What is the salary of Ada Park?")).to_contain_text(re.compile("82,?000"))
