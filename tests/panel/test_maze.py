"""The Maze view, and its routes."""

from playwright.sync_api import expect

from veridic import Veridic


def test_a_game_is_played_back_and_its_player_is_asked(visit, serve, folder):
    page = visit(serve(folder)[0], expected="400", reduced_motion="no-preference")
    assert page.request.post("/play/ask", data={"question": "Where are you?"}).status == 404
    page.get_by_role("link", name="Maze").click()
    page.get_by_label("Ghosts").fill("99")
    page.keyboard.press("Enter")
    expect(page.get_by_text("up to 6 ghosts")).to_be_visible()

    page.get_by_label("Ghosts").fill("1")
    with page.expect_response("**/play", timeout=120_000) as posted:
        page.get_by_role("button", name="Play", exact=True).click()
    game = posted.value.json()
    expect(page.locator(".latest code")).to_contain_text("thing(")
    page.get_by_role("button", name="Skip to the end").click()
    expect(page.locator(".latest")).to_have_text(f"Cleared in {len(game['moves'])} moves.")
    upright = [move for move in game["moves"] if move["refusal"] and not move["program"].endswith(("up", "down"))]
    for shape, count in ((".wall", len(upright)), (".pellet", 0), (".ghost", 1), (".walker", 1)):
        expect(page.locator(f".floors {shape}")).to_have_count(count)

    page.get_by_role("button", name="How many walls did you find?").click()
    expect(page.locator(".sentence")).to_contain_text(str(game["walls"]))
    with Veridic.open(folder) as store:
        assert [each.name for each in store.worlds.list()] == ["main"]


def test_only_administrators_play(visit, serve, kept, folder):
    headers = {"Authorization": f"Bearer {kept.users.add('guest', may_add=True)}"}
    page = visit(serve(folder)[0], expected="401")
    for path, body in (("/play", {}), ("/play/ask", {"question": "Where are you?"})):
        assert page.request.post(path, data=body, headers=headers).status == 403
