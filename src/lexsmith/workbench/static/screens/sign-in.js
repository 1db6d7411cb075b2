import { field, h, heading } from "../dom.js";
import { whileBusy } from "../feedback.js";
import { ask } from "../server.js";

export function signIn(done) {
  const token = h("input", {
    type: "password",
    required: true,
    "data-first": true,
    autocomplete: "current-password",
  });
  const submit = h("button.primary", { type: "submit" }, "Sign in");
  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(submit, () => ask("POST", "/app/session", { token: token.value.trim() }).then(done));
  };
  return h(
    "div.page.narrow",
    heading("Sign in", "This workbench was started with a token. Whoever runs it can give it to you."),
    h("form.card.stack", { onsubmit }, field("Token", token), h("div.actions", submit)),
  );
}
