// The document that is shown, the mention that is chosen, and the clicks and keys that change them.

const byId = (id) => document.getElementById(id);
const { documents, notes } = JSON.parse(byId("data").textContent);
let doc, textView, entityList;
let current = null;
let chain = [];

function titleOf(number) {
  return visible(documents[number].title) || (documents.length > 1 ? `Document ${number + 1}` : "");
}

function showDocument(number) {
  textView?.observer.disconnect();
  doc = new Doc(documents[number]);
  [current, chain] = [null, []];
  textView = new TextView(byId("text"), doc, mark, highlight);
  entityList = new EntityList(byId("entities"), doc, (entity) => go(doc.members[entity][0], false));
  byId("filter").value = "";
  document.title = titleOf(number) || "fastcoref";
  if (documents.length === 1) byId("title").textContent = document.title;
  const sizes = [counted(doc.entities.length, "entity", "entities"), counted(doc.mentions.cluster.length, "mention")];
  byId("counts").textContent = sizes.join(", ");
  byId("faults").replaceChildren(...(doc.gold ? FAULTS.map(faultButton) : []));
  byId("fault-key").hidden = !doc.gold;
  showNotes(doc.error ? [doc.error, ...notes] : notes);
  choose(null);
}

function showNotes(lines) {
  byId("notes").textContent = visible(lines.join(" "));
  byId("notes").hidden = !lines.length;
}

function faultButton(fault) {
  const has = (mention) => fault.has(doc, mention);
  const count = doc.order.filter(has).length;
  const button = element("button", "", element("span", "sign", fault.sign), counted(count, fault.name));
  return Object.assign(button, { disabled: !count, title: "Go to the next", onclick: () => go(nextThat(has), false) });
}

function mark(mention) {
  const node = element("span", `mention ${doc.isMissed(mention) ? "missed" : look(doc.mentions.cluster[mention])}`);
  node.classList.toggle("faulty", doc.faults(mention).length > 0);
  node.dataset.mention = mention;
  node.tabIndex = -1;
  return node;
}

function highlight(root) {
  const followed = new Set(chain);
  for (const node of root.querySelectorAll(".mention")) {
    const mention = Number(node.dataset.mention);
    node.classList.toggle("followed", followed.has(mention));
    node.classList.toggle("current", mention === current);
    node.classList.toggle("antecedent", mention === doc.mentions.antecedent[current]);
  }
}

function choose(mention) {
  const isChosen = mention !== null;
  [current, chain] = [mention, isChosen ? doc.chain(mention) : []];
  highlight(byId("text"));
  byId("text").classList.toggle("following", isChosen);
  entityList.show(doc.mentions.cluster[mention]);
  byId("steps").hidden = !isChosen;
  byId("position").textContent = [chain.indexOf(mention) + 1, chain.length].map((n) => n.toLocaleString("en")).join(" of ");
  const help = element("p", "quiet", "Choose a mention or an entity to follow it and see the evidence for its links.");
  byId("evidence").replaceChildren(...(isChosen ? evidenceFor(doc, mention, go) : [help]));
}

// A button that will be pressed again keeps the focus.
function go(mention, takeFocus = true) {
  if (!(mention >= 0)) return;
  choose(mention);
  const node = textView.reveal(mention);
  if (takeFocus) node.focus({ preventScroll: true });
}

function neighbour(mentions, step) {
  const place = mentions.indexOf(current);
  return mentions.at(place < 0 ? Math.min(step, 0) : (place + step) % mentions.length);
}

function nextThat(holds) {
  const place = doc.order.indexOf(current);
  return doc.order.slice(place + 1).find(holds) ?? doc.order.find(holds);
}

const KEYS = new Map(Object.entries({
  ArrowRight: () => go(neighbour(doc.order, 1)),
  ArrowLeft: () => go(neighbour(doc.order, -1)),
  n: () => go(neighbour(chain.length ? chain : doc.order, 1)),
  p: () => go(neighbour(chain.length ? chain : doc.order, -1)),
  a: () => go(doc.mentions.antecedent[current]),
  d: () => go(nextThat((mention) => doc.faults(mention).length)),
  Escape: () => {
    if (document.activeElement.closest(".mention, aside")) byId("text").focus({ preventScroll: true });
    choose(null);
  },
}));

function listen() {
  document.onkeydown = (event) => {
    const isModified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
    if (isModified || !KEYS.has(event.key) || event.target.matches("input, select")) return;
    event.preventDefault();
    KEYS.get(event.key)();
  };
  byId("text").onclick = ({ target }) => {
    const node = target.closest(".mention");
    if (node || getSelection().isCollapsed) choose(node && Number(node.dataset.mention));
  };
  byId("next").onclick = () => go(neighbour(chain, 1), false);
  byId("previous").onclick = () => go(neighbour(chain, -1), false);
  byId("filter").oninput = ({ target }) => entityList.filter(target.value);
  byId("documents").onchange = ({ target }) => showDocument(target.selectedIndex);
  window.onbeforeprint = () => textView.blocks.forEach((block) => textView.paint(block));
}

documents.forEach((_, number) => byId("documents").add(new Option(titleOf(number))));
byId("documents").hidden = documents.length < 2;
if (documents.length) {
  listen();
  showDocument(0);
} else {
  showNotes(notes);
}
