// Ticked cues go along with a link to another page of the same list.

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href*='#cues']");
  if (link?.pathname !== location.pathname || link.getAttribute("href") === "#cues") return;
  const query = new URLSearchParams(link.search);
  query.delete("cue");
  for (const box of document.querySelectorAll("[name=cue]:checked")) query.append("cue", box.value);
  link.search = query;
});
