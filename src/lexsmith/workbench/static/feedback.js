// Notices, dialogs and busy buttons.

import { h } from "./dom.js";

const NOTICE_MILLISECONDS = 9000;

// A problem stays until it is dismissed.
export function notify(content, { isProblem = false } = {}) {
  const notices = document.getElementById("notices");
  const close = h("button.quiet", { onclick: () => notice.remove(), "aria-label": "Dismiss" }, "✕");
  const text = h("p", isProblem && h("b", "Problem: "), content);
  const notice = h(
    isProblem ? "div.notice.problem" : "div.notice",
    { role: isProblem && "alert" },
    text,
    close,
  );
  for (const earlier of [...notices.children])
    if (earlier.textContent === notice.textContent) earlier.remove();
  notices.append(notice);
  if (!isProblem) setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}

export const clearNotices = () => document.getElementById("notices").replaceChildren();

export const complain = (error) => notify(error.message, { isProblem: true });

// A button that ignores presses while its work goes on, and reports a failure.
export function action(description, label, work, attributes = {}) {
  const button = h(description, { ...attributes, onclick: () => whileBusy(button, work) }, label);
  return button;
}

export async function whileBusy(element, work) {
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    complain(error);
  } finally {
    element.ariaBusy = "false";
  }
}

export function openDialog(title, ...content) {
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", title),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// The dialog stays open, with the reason, if `work` fails.
export function askFirst(title, content, verb, work, { isDangerous = false } = {}) {
  const problem = h("p.problem-text", { role: "alert" });
  const submit = h(isDangerous ? "button.danger" : "button.primary", { type: "submit" }, verb);
  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(submit, () =>
      work().then(
        () => dialog.close(),
        (error) => (problem.textContent = error.message),
      ),
    );
  };
  const cancel = h("button", { onclick: () => dialog.close() }, "Cancel");
  const dialog = openDialog(
    title,
    h("form.stack", { onsubmit }, content, problem, h("div.actions", cancel, submit)),
  );
  return dialog;
}
