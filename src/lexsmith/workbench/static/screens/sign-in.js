// Signing in with the token.

import { field, h, heading } from "../dom.js";
import { clearNotices, whileBusy } from "../feedback.js";
import { ask } from "../server.js";

export function signIn(done) {
  const token = h("input", {
    type: "password",
    required: true,
    "data-first": true,
    autocomplete: "current-password",
  });
  const [submit, problem] = [
    h("button.primary", { type: "submit" }, "Sign in"),
    h("p.problem-text", { role: "alert" }),
  ];
  const onsubmit = (event) => {
    event.preventDefault();
    const offered = token.value.trim().replace(/^http\S+\?token=/, "");
    whileBusy(submit, () =>
      ask("POST", "/app/session", { token: offered }).then(
        () => (clearNotices(), done()),
        (error) => (problem.textContent = error.message),
      ),
    );
  };
  return h(
    "div.page.narrow",
    heading(
      "Sign in",
      "Paste the address that lexsmith serve printed, or the token that it was started with.",
    ),
    h("form.card.stack", { onsubmit }, field("Token", token), problem, h("div.actions", submit)),
  );
}
