// Redrawing in place. A screen is built anew several times a second, and only what differs is
// changed, so that the focus, a selection and a press all outlast it.

const HANDLERS = ["onclick", "oninput", "onchange", "onsubmit"];

function patch(parent, ...children) {
  const wanted = el("div", children).childNodes;
  patchChildren(parent, [...wanted]);
}

function patchChildren(parent, wanted) {
  wanted.forEach((node, at) => {
    const old = parent.childNodes[at];
    if (!old) parent.append(node);
    else if (!isSameKind(old, node)) old.replaceWith(node);
    else if (node.nodeType !== Node.TEXT_NODE) patchElement(old, node);
    else if (old.data !== node.data) old.data = node.data;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

const isSameKind = (old, node) =>
  old.nodeName === node.nodeName && old.dataset?.key === node.dataset?.key;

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
