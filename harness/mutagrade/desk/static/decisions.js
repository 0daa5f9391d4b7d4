// Ask the marker for what a decision needs, show what it would do to the class, and send it.
import { $, $$, dropWaiting, make, neighbour, page, post, request, say } from "./common.js";
import { show } from "./pages.js";

let asked = null;
let previewed = null;
let earlier = Promise.resolve([]);

async function send(decision) {
  const answer = await post(page().decide, { student: page().student, ...decision }).catch(error => {
    error.message = error.needs_reason ? error.message : `Not saved. ${error.message}`;
    throw error;
  });
  for (const dialog of $$("dialog[open]")) dialog.close();
  if (answer.preview) return showPreview(decision, answer.preview);
  await show(location.href, { remember: false });
  say(`Saved. ${answer.said}${answer.warning ? `. ${answer.warning}` : ""}`, Boolean(answer.warning));
}

export async function act(button) {
  const decision = JSON.parse(button.dataset.decision);
  if (button.dataset.ask) return ask(decision, button.dataset);
  say(button.dataset.wait ?? "Saving…");
  await send(decision).catch(error => {
    if (!error.needs_reason) throw error;
    say("");
    ask(decision, { ask: "reason alone", title: "Why?", note: error.message });
  });
}

function showPreview(decision, { title, note, rows, token }) {
  previewed = { ...decision, confirmed: token };
  $("#preview-title").textContent = title;
  $("#preview-note").textContent = note;
  $("#preview table").replaceChildren();
  for (const cells of rows) $("#preview table").insertRow().append(...cells.map(text => make("td", { textContent: text })));
  say("");
  // Only a key that is pressed after this is on the screen can agree to it.
  dropWaiting();
  $("#preview").showModal();
}

export function confirm() {
  if ($("#preview").open) return send(previewed);
}

export function ask(decision, { ask: wanted, title, note = "", label = "", value = "", text = "" }) {
  const form = $("#ask form");
  const fields = wanted.split(" ").filter(field => field !== "alone" || "team" in page());
  asked = { decision, fields, value };
  form.reset();
  for (const field of $$("[data-field]")) field.hidden = !fields.includes(field.dataset.field);
  $("#ask-title").textContent = title;
  $("#ask-note").textContent = note;
  $("#ask-error").textContent = "";
  $("[data-field=value] span").textContent = label;
  form.elements.value.value = value;
  form.elements.text.value = text;
  $("#earlier").replaceChildren();
  $("#ask").showModal();
  const first = form.elements[fields[0]];
  first.focus();
  // A minus sign is left unselected, so that typing a number keeps a deduction a deduction.
  first.setSelectionRange(Number(fields[0] === "value" && value.startsWith("-")), first.value.length);
  if (fields.includes("text")) {
    $("#earlier").ariaBusy = "true";
    earlier = request(page().comments).then(response => response.json()).catch(() => []);
    offerEarlier();
  }
}

export function submit() {
  if (!$("#ask").open) return;
  const inputs = $("#ask form").elements, decision = { ...asked.decision };
  for (const field of asked.fields) {
    if (field === "value") decision.value = typedValue(inputs.value.value.trim());
    else if (field === "text") decision.value = { ...decision.value, text: inputs.text.value };
    else decision[field] = field === "reason" ? inputs.reason.value : inputs[field].checked;
  }
  if (asked.fields.includes("text") && !decision.key && !inputs.text.value.trim()) return $("#ask").close();
  return send(decision).catch(error => {
    if (!$("#ask").open) throw error;
    $("#ask-error").textContent = error.message;
    if (error.needs_reason) inputs.reason.focus();
    else dropWaiting();
  });
}

function typedValue(text) {
  // A mark by rubric that is left as it is keeps its items.
  if (text === asked.value && Array.isArray(asked.decision.value)) return asked.decision.value;
  // A sign that is typed after the one that was left replaces it.
  return text.replace(/^-(?=[-+\u2212]|$)/, "") || null;
}

export async function offerEarlier() {
  const texts = await earlier;
  $("#earlier").ariaBusy = "false";
  const words = $("#ask textarea").value.toLowerCase().split(/\s+/);
  const fitting = texts.filter(text => words.every(word => text.toLowerCase().includes(word))).slice(0, 6);
  $("#earlier").replaceChildren(...fitting.map(text => make("li", { textContent: text, role: "option" })));
}

export function pickEarlier(option) {
  if (!option) return;
  for (const each of $$("#earlier li")) each.ariaSelected = String(each === option);
  $("#ask textarea").value = option.textContent;
  $("#ask textarea").focus();
}

export async function stepEarlier(step) {
  if (!$("#earlier [aria-selected=true]")) await offerEarlier();
  pickEarlier(neighbour($$("#earlier li"), $("#earlier [aria-selected=true]"), step));
}

export async function exportAll() {
  say("Exporting…");
  const answer = await post(page().export, {});
  const links = Object.entries(answer.files).map(([name, href]) => make("a", { href, textContent: name }));
  $("#exported p").textContent = answer.text;
  $("#exported ul").replaceChildren(...links.map(() => make("li")));
  links.forEach((each, index) => $("#exported ul").children[index].append(each));
  say("");
  $("#exported").showModal();
}
