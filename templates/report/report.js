const [search, rule, access, theme] = ["search", "rule", "access", "theme"].map((id) =>
  document.getElementById(id),
);
const sections = [...document.querySelectorAll("section")].map((section) => ({
  count: section.querySelector("output"),
  items: [...section.querySelectorAll(".item")].map((node) => ({
    node,
    text: node.textContent.toLowerCase(),
  })),
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const fits = (chosen, value) => !chosen || value === undefined || value.split(" ").includes(chosen);
  for (const { count, items } of sections) {
    let shown = 0;
    for (const { node, text } of items) {
      const wanted =
        fits(rule.value, node.dataset.rule) &&
        fits(access.value, node.dataset.access) &&
        words.every((word) => text.includes(word));
      if (node.hidden === wanted) node.hidden = !wanted;
      shown += wanted;
    }
    if (count) count.value = shown === items.length ? shown : `${shown} of ${items.length}`;
  }
}

for (const control of [search, rule, access]) control.addEventListener("input", filter);
theme.addEventListener("input", () => (document.documentElement.dataset.theme = theme.value));
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
