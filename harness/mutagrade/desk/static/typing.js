// Do to a field what a key would have done, had it not waited for a save.
import { $$, neighbour } from "./common.js";

export const isCharacter = key => [...key].length === 1;
export const hasCommand = event => (event.ctrlKey || event.metaKey || event.altKey) && !event.altGraph;

export function insert(field, text) {
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
}

// Returns false for a key whose effect is not known here.
export function replay(field, event) {
  const { key, shiftKey } = event;
  if (key === "Tab") {
    const stops = $$("dialog[open] :is(input, textarea, button, a)").filter(each => each.offsetParent);
    const next = neighbour(stops, field, shiftKey ? -1 : 1);
    next?.focus();
    if (next?.type === "text") next.select();
    return true;
  }
  if (field.selectionStart == null) {
    if (key === " ") field.click();
    return true;
  }
  const { value, selectionStart: start, selectionEnd: end } = field;
  const before = value.slice(0, start), after = value.slice(end), selected = start < end;
  const back = selected ? start : start - ([...before].at(-1)?.length ?? 0);
  const on = selected ? end : end + ([...after][0]?.length ?? 0);
  const remove = (from, to) => field.setRangeText("", from, to, "end");
  const move = to => field.setSelectionRange(to, to);
  const withCommand = {
    a: () => field.select(),
    Backspace: event.metaKey ? null : () => remove(selected ? start : before.search(/\S*\s*$/), end),
  };
  const always = {
    Backspace: () => remove(back, end),
    Delete: () => remove(start, on),
    Enter: () => field.matches("textarea") && insert(field, "\n"),
  };
  const moves = {
    ArrowLeft: () => move(back),
    ArrowRight: () => move(on),
    Home: () => move(before.lastIndexOf("\n") + 1),
    End: () => move(end + after.search(/\n|$/)),
  };
  const typed = isCharacter(key) ? () => insert(field, key) : always[key] ?? (shiftKey ? null : moves[key]);
  const effect = hasCommand(event) ? withCommand[key] : typed;
  effect?.();
  return Boolean(effect);
}
