// The text with its mentions. It is cut into blocks, and a block gets its marks when it nears the screen.

const BLOCK_SIZE = 3000;
const MAX_DEPTH = 24;
// Control characters other than tabs and line ends, marks that reorder text, and lone surrogates.
const UNSAFE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]/gu;

function visible(text) {
  const spelled = (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0");
  return text.replace(UNSAFE, spelled).replace(/\r\n?/g, "\n");
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function look(entity) {
  return `hue${entity % 7} line${entity % 4}`;
}

function blockEnd(text, start) {
  const least = start + BLOCK_SIZE;
  const ahead = text.slice(least, least + BLOCK_SIZE);
  if (ahead.length < BLOCK_SIZE) return text.length;
  for (const gap of ["\n", ". ", " "]) {
    if (ahead.includes(gap)) return least + ahead.indexOf(gap) + gap.length;
  }
  return text.codePointAt(least - 1) > 0xffff ? least + 1 : least;
}

class TextView {
  // `mark` makes a mention's element, and `painted` hears of each block that got its marks.
  constructor(root, doc, mark, painted) {
    Object.assign(this, { root, doc, mark, painted, blocks: [] });
    for (let start = 0, end; start < doc.text.length; start = end) {
      end = blockEnd(doc.text, start);
      // Plain text stands in until then, so that the browser can search all of it.
      const node = element("div", "block", this.slice(start, end));
      node.style.containIntrinsicHeight = `auto ${Math.ceil((end - start) / 28)}em`;
      this.blocks.push({ start, end, node, mentions: [], turns: [], isPainted: false });
    }
    for (const mention of doc.order) {
      const last = this.blockAt(doc.mentions.end[mention] - 1);
      for (let at = this.blockAt(doc.mentions.start[mention]); at <= last; at++) {
        this.blocks[at].mentions.push(mention);
      }
    }
    for (const start of Object.keys({ ...doc.turns, ...doc.speeches }).map(Number)) {
      this.blocks[this.blockAt(start)].turns.push(start);
    }

    const byNode = new Map(this.blocks.map((block) => [block.node, block]));
    this.observer = new IntersectionObserver(
      (entries) => entries.forEach((entry) => entry.isIntersecting && this.paint(byNode.get(entry.target))),
      { root, rootMargin: "100% 0px" },
    );
    root.replaceChildren();
    for (const { node } of this.blocks) this.observer.observe(root.appendChild(node));
    root.scrollTop = 0;
    this.paint(this.blocks[0]);
  }

  slice(start, end) {
    const { text } = this.doc;
    const splitsLineEnd = text[end - 1] === "\r" && text[end] === "\n";
    return visible(text.slice(start, splitsLineEnd ? end - 1 : end));
  }

  blockAt(offset) {
    let low = 0;
    for (let high = this.blocks.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (this.blocks[middle].start <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  paint(block) {
    if (!block || block.isPainted) return;
    block.isPainted = true;
    this.observer.unobserve(block.node);
    const { start, end } = this.doc.mentions;
    const edges = block.mentions.flatMap((mention) => [start[mention], end[mention]]);
    const cuts = [...new Set([block.start, block.end, ...block.turns, ...edges])]
      .filter((cut) => block.start <= cut && cut <= block.end)
      .sort((one, other) => one - other);
    const open = [];
    const inner = () => open.at(-1)?.node ?? block.node;
    const enter = (mention) => {
      const node = inner().appendChild(this.mark(mention));
      if (open.length < MAX_DEPTH) open.push({ mention, node });
      else node.dataset.label = this.doc.label(mention); // deeper than a browser can lay out, so its number stands alone
    };
    block.node.replaceChildren();
    let next = 0;
    cuts.forEach((cut, place) => {
      // A mention that crosses one that ends here is closed with it, and goes on in a new piece.
      const ending = open.findIndex(({ mention }) => end[mention] === cut);
      for (const { mention, node } of ending < 0 ? [] : open.splice(ending)) {
        if (end[mention] === cut) node.dataset.label = this.doc.label(mention);
        else if (cut < block.end) enter(mention);
      }
      if (cut === block.end) return;
      if (cut in this.doc.turns) this.addTurn(inner(), cut, block);
      if (cut in this.doc.speeches) inner().appendChild(element("span", "speech")).dataset.name = visible(this.doc.speeches[cut]);
      while (next < block.mentions.length && start[block.mentions[next]] <= cut) enter(block.mentions[next++]);
      inner().append(this.slice(cut, cuts[place + 1]));
    });
    this.painted(block.node);
  }

  addTurn(parent, start, block) {
    if (start > block.start && this.doc.text[start - 1] !== "\n") parent.append(element("br"));
    parent.appendChild(element("span", "turn")).dataset.name = visible(this.doc.turns[start]);
  }

  // A mention's first piece. The blocks around it are painted too, or they would push it away later.
  reveal(mention) {
    const at = this.blockAt(this.doc.mentions.start[mention]);
    for (const near of [at - 1, at, at + 1]) this.paint(this.blocks[near]);
    const node = this.blocks[at].node.querySelector(`[data-mention="${mention}"]`);
    const [box, frame] = [node.getBoundingClientRect(), this.root.getBoundingClientRect()];
    // Not scrollIntoView, which would also scroll a notebook around the page.
    if (box.top < frame.top || box.bottom > frame.bottom) this.root.scrollTop += box.top - frame.top - frame.height / 3;
    return node;
  }
}
