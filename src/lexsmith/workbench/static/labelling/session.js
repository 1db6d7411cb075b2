// The rows in front of one tab. The next one shows at once, while the last one's label is still on its way.

import { complain } from "../feedback.js";
import { ask, inOrder } from "../server.js";

export class Session {
  current = null;
  isLoading = true;
  status = "";
  #ahead = [];
  #sending = new Set();
  #undoable = [];
  #containing = "";
  #asked = 0;
  // The last revision that this tab saw of each row that it changed.
  #revisions = new Map();
  #tab = Math.random().toString(36).slice(2);

  constructor(task, onChange, onSaved, onFetched) {
    Object.assign(this, { path: `/app/tasks/${task}`, onChange, onSaved, onFetched });
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  // `label` null skips the row.
  answer(label) {
    const row = this.current;
    if (!row) return;
    const step = { row, before: { label: row.label, skipped: Boolean(row.skipped) } };
    this.current = this.#ahead.shift() ?? null;
    if (label === null && row.label !== null) return this.fetchAhead();
    this.#undoable.push(step);
    this.#send(row, { label, skipped: label === null }, (isSaved) => {
      if (!isSaved) this.#undoable = this.#undoable.filter((other) => other !== step);
    });
  }

  undo() {
    const step = this.#undoable.pop();
    if (!step) return;
    this.#show(step.row);
    this.#send(step.row, step.before, () => {});
  }

  revisit(row) {
    this.#revisions.set(row.id, row.revision);
    this.#show({ ...row, why: "revisited" });
    this.onChange();
  }

  find(containing) {
    [this.#containing, this.current, this.#ahead] = [containing, null, []];
    return this.fetchAhead();
  }

  async fetchAhead() {
    const asked = ++this.#asked;
    const held = () => [...this.#sending, this.current].filter(Boolean).map((row) => row.id);
    this.isLoading = true;
    this.onChange();
    try {
      const rows = await ask("POST", `${this.path}/queue`, {
        tab: this.#tab,
        held: held(),
        containing: this.#containing,
      });
      if (asked !== this.#asked) return;
      this.#ahead = rows.filter((row) => !held().includes(row.id));
      this.current ??= this.#ahead.shift() ?? null;
      this.onFetched([this.current, ...this.#ahead].filter(Boolean));
    } catch (error) {
      complain(error);
    }
    this.isLoading = false;
    this.onChange();
  }

  #show(row) {
    this.#ahead = [this.current, ...this.#ahead].filter((other) => other && other.id !== row.id);
    this.current = row;
  }

  #send(row, state, done) {
    const sending = { id: row.id };
    this.#sending.add(sending);
    // An answer to an earlier request may still list this row.
    this.#asked += 1;
    [this.status, this.isLoading] = ["Saving…", true];
    this.onChange();
    inOrder(async () => {
      try {
        const stored = await ask("PUT", `${this.path}/rows/${row.id}`, {
          ...state,
          revision: this.#revisions.get(row.id) ?? row.revision,
        });
        // If another tab gave the same label first, that label is not this tab's to undo.
        if (stored.changed) this.#revisions.set(row.id, stored.revision);
        done(stored.changed);
        if (this.#sending.size === 1) this.status = "✓ Saved";
      } catch (error) {
        done(false);
        this.status = "Not saved";
        complain(error);
        if (error.status !== 409 && error.status !== 404) this.#show(row);
        else if (this.current?.id === row.id) this.current = null;
      }
      this.#sending.delete(sending);
      this.fetchAhead();
      this.onSaved();
    });
  }
}
