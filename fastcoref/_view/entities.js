// A document's mentions and entities, and the list that shows the entities.

const LISTED = 100;
const FAULTS = [
  { name: "wrong link", sign: "\u2717", has: (doc, mention) => mention in doc.gold.wrong_links },
  { name: "missed link", sign: "?", has: (doc, mention) => mention in doc.gold.missed_links },
  { name: "spurious mention", sign: "+", has: (doc, mention) => doc.gold.entities[mention] < 0 },
  { name: "missed mention", sign: "\u2212", has: (doc, mention) => doc.isMissed(mention) },
];

function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

function badge(entity) {
  return element("span", `badge ${look(entity)}`, entity + 1);
}

class Doc {
  constructor(content) {
    Object.assign(this, content);
    const { start, end, cluster } = this.mentions;
    this.order = [...start.keys()].sort((one, other) => start[one] - start[other] || end[other] - end[one]);
    this.members = this.entities.map(() => []);
    cluster.forEach((entity, mention) => this.members[entity].push(mention));
  }

  isMissed(mention) {
    return mention >= this.mentions.cluster.length;
  }

  // What next and previous go through: a mention's entity or, for a missed one, its gold entity.
  chain(mention) {
    if (!this.isMissed(mention)) return this.members[this.mentions.cluster[mention]];
    return this.order.filter((other) => this.gold.entities[other] === this.gold.entities[mention]);
  }

  faults(mention) {
    return this.gold ? FAULTS.filter((fault) => fault.has(this, mention)) : [];
  }

  label(mention) {
    const number = this.isMissed(mention) ? "" : this.mentions.cluster[mention] + 1;
    return number + this.faults(mention).map((fault) => fault.sign).join("");
  }

  words(mention) {
    return this.text.slice(this.mentions.start[mention], this.mentions.end[mention]).replace(/\s+/g, " ");
  }

  quote(mention, name) {
    const characters = [...(name ?? this.words(mention))];
    return element("bdi", "", visible(characters.slice(0, 90).join("")), characters.length > 90 ? "\u2026" : "");
  }

  named(column, mention) {
    return this.names[column][this.mentions[column][mention]];
  }
}

// The most mentioned come first. It is one stop for Tab, and the arrow keys move inside it.
class EntityList {
  constructor(root, doc, choose) {
    Object.assign(this, { root, doc, choose, followed: undefined });
    const { members } = doc;
    this.ranked = [...members.keys()].sort((one, other) => members[other].length - members[one].length);
    root.onkeydown = (event) => this.move(event);
    this.filter("");
  }

  filter(query) {
    const { doc } = this;
    const wanted = query.trim().toLowerCase();
    const matches = (entity) =>
      String(entity + 1) === wanted ||
      doc.members[entity].some((mention) => doc.words(mention).toLowerCase().includes(wanted));
    this.waiting = this.ranked.filter(matches);
    this.root.replaceChildren(this.waiting.length ? "" : element("p", "quiet", "No entities"));
    const first = this.listMore();
    if (first) first.tabIndex = 0;
  }

  listMore() {
    const buttons = this.waiting.splice(0, LISTED).map((entity) => {
      const size = element("span", "quiet", `\u00d7${this.doc.members[entity].length.toLocaleString("en")}`);
      const [main, , name] = this.doc.entities[entity];
      const button = element("button", "", badge(entity), this.doc.quote(main, name), size);
      button.dataset.entity = entity;
      button.onclick = () => this.choose(entity);
      return button;
    });
    if (this.waiting.length) {
      const more = element("button", "quiet", `${this.waiting.length.toLocaleString("en")} more\u2026`);
      more.onclick = () => {
        more.remove();
        this.focus(this.listMore());
      };
      buttons.push(more);
    }
    for (const button of buttons) this.root.appendChild(button).tabIndex = -1;
    this.show(this.followed);
    return buttons[0];
  }

  show(followed) {
    this.followed = followed;
    for (const button of this.root.querySelectorAll("[data-entity]")) {
      button.setAttribute("aria-pressed", Number(button.dataset.entity) === followed);
    }
  }

  move(event) {
    const { key, target } = event;
    const other = { ArrowDown: target.nextElementSibling, ArrowUp: target.previousElementSibling }[key];
    if (!other || target === this.root) return;
    event.preventDefault();
    this.focus(other);
  }

  focus(button) {
    for (const other of this.root.children) other.tabIndex = other === button ? 0 : -1;
    button.focus();
  }
}
