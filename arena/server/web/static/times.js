"use strict";
// Shows each time in the reader's own zone. With no script, a page has them in UTC.

const LOCAL_TIME = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});

function showLocalTimes(page) {
  for (const time of page.querySelectorAll("time[datetime]")) time.textContent = LOCAL_TIME.format(new Date(time.dateTime));
}

showLocalTimes(document);
document.addEventListener("fresh-page", ({ detail }) => showLocalTimes(detail));
