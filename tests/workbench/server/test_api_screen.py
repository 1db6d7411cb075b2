from playwright.sync_api import expect


def test_sign_in_and_try_a_request(browser, server):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server.url}/docs")
        page.get_by_label("Token").fill("not the token")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not the token")
        page.get_by_label("Token").fill(server.token)
        page.keyboard.press("Enter")
        expect(page.get_by_text("not the token")).to_have_count(0)
        card = page.get_by_role("region", name="Classify texts")
        card.get_by_role("button", name="Try it").click()
        expect(card.locator(".answer")).to_contain_text('"probabilities"')
        card.get_by_label("Body").fill("{")
        expect(card.locator(".answer")).to_be_hidden()
        card.get_by_role("button", name="Try it").click()
        expect(card.get_by_role("status")).to_contain_text("422")
        card = page.get_by_role("region", name="Compare two versions")
        for name, days in {"old": 30, "new": 60}.items():
            text = f"The Customer shall pay within {days} days."
            file = {"name": f"{name}.txt", "mimeType": "text/plain", "buffer": text.encode()}
            card.get_by_label(name, exact=True).set_input_files(file)
        card.get_by_role("button", name="Try it").click()
        expect(card.locator(".answer")).to_contain_text('"kind": "changed"')
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Token")).to_be_visible()
        page.goto(server.address)
        expect(page.locator("h1")).to_have_text("Review")
        assert server.token not in page.url
