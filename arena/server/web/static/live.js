"use strict";
// Keeps the page up to date. Only what differs is changed, so focus, scrolling and typed text all stay.

const SECONDS_WHILE_CHECKING = 1;
const SECONDS_OTHERWISE = 3;
let shownVersion = null;

function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.name === "once" && fresh.name === "once") return; // By it the server knows a second click.
  if (shown.nodeName !== fresh.nodeName || shown.id !== fresh.id) return shown.replaceWith(fresh);
  if (shown.nodeType !== Node.ELEMENT_NODE) return void (shown.nodeValue = fresh.nodeValue);
  for (const { name } of [...shown.attributes]) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) shown.setAttribute(name, value);
  const [before, after] = [[...shown.childNodes], [...fresh.childNodes]];
  after.forEach((child, place) => (place < before.length ? patch(before[place], child) : shown.append(child)));
  for (const child of before.slice(after.length)) child.remove();
}

// What a link or a button does. Anything else is known by its place alone.
function purposeOf(control) {
  if (control.matches("a")) return control.getAttribute("href");
  return control.matches("button") ? (control.form?.getAttribute("action") ?? null) : null;
}

// When rows change places, the focused element is patched into another row's. The focus follows its purpose.
function keepingFocus(change) {
  const focused = document.activeElement;
  const purpose = purposeOf(focused);
  const alike = () => [...document.querySelectorAll("a, button")].filter((each) => purposeOf(each) === purpose);
  const place = purpose === null ? -1 : alike().indexOf(focused);
  change();
  if (place < 0 || (focused.isConnected && purposeOf(focused) === purpose)) return;
  focused.blur();
  (alike()[place] ?? alike().at(-1))?.focus({ preventScroll: true });
}

function refresh() {
  if (document.hidden) return refreshSoon();
  // Unlike fetch, this parses the page itself, so no text is ever handed to the DOM as markup.
  const request = new XMLHttpRequest();
  request.open("GET", location.href);
  request.responseType = "document";
  request.timeout = 30_000;
  if (shownVersion) request.setRequestHeader("If-None-Match", shownVersion);
  request.onload = () => {
    const path = new URL(request.responseURL).pathname;
    if (path === "/sign-in") return location.reload(); // The reader has signed out, perhaps in another tab.
    if (request.status !== 200 || path !== location.pathname) return;
    // Patching would run none of the new scripts, as when a review that was waiting is ready to watch.
    if (request.response.scripts.length > document.scripts.length) return location.reload();
    shownVersion = request.getResponseHeader("ETag");
    document.dispatchEvent(new CustomEvent("fresh-page", { detail: request.response }));
    document.title = request.response.title;
    keepingFocus(() => {
      for (const part of ["main", "footer"]) patch(document.querySelector(part), request.response.querySelector(part));
    });
  };
  request.onloadend = refreshSoon;
  request.send();
}

function refreshSoon() {
  const isChecking = document.querySelector(".status.building, .status.checking");
  setTimeout(refresh, 1000 * (isChecking ? SECONDS_WHILE_CHECKING : SECONDS_OTHERWISE));
}

refreshSoon();
