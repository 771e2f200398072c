// Redrawing in place. A screen is built anew several times a second, and only what differs is
// changed, so that the focus, a selection and a press all outlast it.

const HANDLERS = ["onclick", "oninput", "onchange", "onsubmit"];

function patch(parent, ...children) {
  const wanted = el("div", children).childNodes;
  patchChildren(parent, [...wanted]);
}

/** An old node stays if a wanted one is of its kind, so one that comes or goes moves no other. */
function patchChildren(parent, wanted) {
  let old = parent.firstChild;
  const drop = () => {
    const next = old.nextSibling;
    old.remove();
    old = next;
  };
  wanted.forEach((node, at) => {
    while (old && !wanted.some((later, place) => place >= at && isSameKind(old, later))) drop();
    if (!old || !isSameKind(old, node)) return parent.insertBefore(node, old);
    if (node.nodeType !== Node.TEXT_NODE) patchElement(old, node);
    else if (old.data !== node.data) old.data = node.data;
    old = old.nextSibling;
  });
  while (old) drop();
}

const isSameKind = (old, node) =>
  old.nodeName === node.nodeName &&
  old.dataset?.key === node.dataset?.key &&
  old.classList?.[0] === node.classList?.[0];

function patchElement(old, node) {
  const { value, checked } = node;
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = node.style.cssText;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = node[name];
  patchChildren(old, [...node.childNodes]);
  if (!old.matches("input, select, textarea")) return;
  if (old.value !== value) old.value = value;
  if (old.checked !== checked) old.checked = checked;
}
