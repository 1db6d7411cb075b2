// Naming a language-model server, and agreeing to send it a contract.

import { counted, field, h } from "../dom.js";
import { action, askFirst, clearNotices, complain, notify, whileBusy } from "../feedback.js";
import { runJob } from "../job.js";
import { section } from "../review/section.js";
import { ask, get } from "../server.js";

function whereIs(address) {
  const { hostname, protocol } = new URL(address);
  if (["localhost", "127.0.0.1", "[::1]"].includes(hostname))
    return "That is the machine that runs lexsmith.";
  return `That is another machine${protocol === "https:" ? "" : ", and the text travels unencrypted"}.`;
}

export function reviewOnServer({ address, model }, contracts) {
  const isOne = contracts.length === 1;
  const content = [
    h(
      "p",
      `The whole text of ${isOne ? `“${contracts[0].name}”` : counted(contracts.length, "contract")} will be sent to ${model} at:`,
    ),
    h("p.warning", h("code", address), h("span.below", whereIs(address))),
    h(
      "p.muted",
      "It is also told your side, your playbook’s statements and the changes that you ask for. Your corrections are kept.",
    ),
  ];
  async function send() {
    for (const [index, { id, name }] of contracts.entries()) {
      const job = await runJob(`/app/documents/${id}/server-review`, { address }, isOne);
      if (job?.state === "done") continue;
      const left = contracts.length - index - 1;
      return left && notify(`That left ${counted(left, "contract")} unsent, after “${name}”.`);
    }
  }
  askFirst(`Review with ${model}?`, content, "Send and review", async () => void send().catch(complain));
}

export async function languageModel({ redraw }) {
  const { server } = await get("/app/settings");
  const input = (attributes) => h("input", { autocomplete: "off", spellcheck: "false", ...attributes });
  const address = input({
    value: server?.address,
    required: true,
    maxlength: 500,
    placeholder: "http://localhost:8080/v1",
  });
  const model = input({ value: server?.model, required: true, maxlength: 200 });
  const key = input({
    type: "password",
    autocomplete: "new-password",
    placeholder: server?.has_key && "Saved",
  });
  const submit = h("button.primary", { type: "submit" }, "Save and test");
  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(submit, async () => {
      await ask("PUT", "/app/server", { address: address.value, model: model.value, key: key.value || null });
      clearNotices();
      await redraw();
      await runJob("/app/server/test");
    });
  };
  const forget = () =>
    askFirst(
      "Forget this server?",
      h("p", "Its address and its key are removed. Its reviews stay."),
      "Forget",
      () => ask("DELETE", "/app/server").then(redraw),
      { isDangerous: true },
    );
  return section(
    "server",
    h(
      "div.columns.naming",
      h(
        "form.card.stack",
        { onsubmit, "aria-label": "The server" },
        field("Address", address, "Of any server with OpenAI’s chat API. It usually ends in /v1."),
        field("Model", model, "Its name, as the server lists it."),
        field(
          "Key",
          key,
          server?.has_key
            ? "Leave this empty to keep the saved key. Another address needs its key typed again."
            : "Only if the server needs one. It is never shown again.",
        ),
        h("div.inline", submit, server && action("button", "Forget this server…", forget)),
      ),
      h(
        "div.stack",
        h("h2", server ? `${server.model} is named` : "No server is named"),
        server && h("p", h("code", server.address), h("span.below", whereIs(server.address))),
        h(
          "p",
          "A large language model can read a contract in place of the built-in one. It also answers playbook rules that are plain statements, and drafts wording.",
        ),
        h(
          "p",
          "A contract is sent only when you ask for that review, and after the page has shown where it will go. The test sends one sentence of its own.",
        ),
      ),
    ),
  );
}
