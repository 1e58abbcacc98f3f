// Makes an element like a fresh one from the server, and keeps every element that it can: with them stay the focus,
// what is typed or ticked, the scrolling and what is open. An id tells an element; `data-keep` makes it the script's.

export function morph(old, fresh) {
  if (old.hasAttribute("data-keep") || old.isEqualNode(fresh)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
  const spare = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const place = child.tagName ? spare.findIndex((node) => isTwin(node, child)) : -1;
    if (place < 0) return child;
    const [twin] = spare.splice(place, 1);
    morph(twin, child);
    return twin;
  });
  for (const node of spare) node.remove();
  children.forEach((child, place) => {
    if (old.childNodes[place] !== child) old.insertBefore(child, old.childNodes[place] ?? null);
  });
}

const isTwin = (one, other) => one.tagName === other.tagName && one.getAttribute("id") === other.getAttribute("id");
