// What is known of one mention and its link.

const REASONS = {
  score: "The model's choice; no rule or hint is recorded.",
  "same name": "By rule: a person's name is repeated.",
  "same speaker": "By rule: one speaker says both.",
  quotation: "By rule: a quoted \u201cI\u201d is whoever speaks it.",
  hint: "A hint asked for this link.",
};

function evidenceFor(doc, mention, go) {
  const link = (other) => Object.assign(element("button", "", doc.quote(other)), { onclick: () => go(other) });
  const parts = doc.isMissed(mention) ? [element("h2", "", doc.quote(mention))] : aboutMention(doc, mention, link);
  return doc.gold ? [...parts, element("h3", "", "Against the gold clusters"), ...verdicts(doc, mention, link)] : parts;
}

function paragraph(...children) {
  return element("p", "", ...children);
}

function list(items) {
  return element("ul", "", ...items.filter(Boolean).map((item) => element("li", "", item)));
}

function aboutMention(doc, mention, link) {
  const { cluster, antecedent, sentence } = doc.mentions;
  const type = doc.entities[cluster[mention]][1];
  const traits = [doc.named("kind", mention), type, `sentence ${sentence[mention] + 1}`].filter(Boolean);
  const summary = element("p", "quiet", traits.join(" \u00b7 "));
  if (mention in doc.speakers) summary.append(" \u00b7 said by ", element("bdi", "", visible(doc.speakers[mention])));
  const parts = [element("h2", "", badge(cluster[mention]), doc.quote(mention)), summary];
  if (antecedent[mention] < 0) {
    const isFirst = doc.chain(mention)[0] === mention;
    return [...parts, paragraph(isFirst ? "The first mention of this entity." : "No link from it is recorded.")];
  }
  return [
    ...parts,
    element("h3", "", "Link"),
    paragraph("To ", link(antecedent[mention])),
    ...aboutLink(doc, mention),
    element("h3", "", "Facts about the pair"),
    list(facts(doc, mention, antecedent[mention])),
    element("p", "quiet", "As the resolver read the two phrases. These are not the model's weights."),
  ];
}

function aboutLink(doc, mention) {
  const parts = [];
  const value = doc.mentions.confidence[mention] / doc.full_confidence;
  if (value >= 0) {
    const meter = Object.assign(element("meter"), { value, ariaHidden: "true" });
    const percent = value < 1 ? Math.min(99, Math.round(100 * value)) : 100;
    parts.push(paragraph("Confidence ", element("b", "", `${percent}%`), meter));
  }
  const reason = doc.named("reason", mention);
  if (!doc.relations || reason !== "score") return [...parts, paragraph(REASONS[reason] ?? reason)];
  const relations = doc.relations[mention].map(([name, weight]) => `${name}, weight ${weight.toFixed(2)}`);
  return [
    ...parts,
    element("h3", "", "COPA's relations"),
    relations.length ? list(relations) : paragraph("None holds both; they are joined through other mentions."),
  ];
}

function facts(doc, mention, antecedent) {
  const { sentence, same_head: sameHead, sure_of_gender: sure } = doc.mentions;
  const both = (column) => [doc.named(column, mention), doc.named(column, antecedent)];
  const agreement = (column, doubt = "") => {
    const [own, other] = both(column);
    if (!own || !other) return `The ${column} of ${own || other ? "one" : "both"} is unknown`;
    return (own === other ? `Both ${own}` : `Different ${column}: ${own} and ${other}`) + doubt;
  };
  const gap = sentence[mention] - sentence[antecedent];
  const [role, otherRole] = both("role");
  return [
    gap ? `${counted(Math.abs(gap), "sentence")} ${gap > 0 ? "back" : "ahead"}` : "In the same sentence",
    sameHead[mention] && "Same head word",
    agreement("number"),
    agreement("gender", sure[mention] && sure[antecedent] ? "" : " (a guess)"),
    role && otherRole && (role === otherRole ? `Same role: ${role}` : `Roles: ${role}, linked to ${otherRole}`),
  ];
}

function verdicts(doc, mention, link) {
  const { entities, wrong_links: wrong, missed_links: missed } = doc.gold;
  const inGold = (other) => entities[other] >= 0;
  const details = {
    "wrong link": () => [
      " to ",
      link(wrong[mention]),
      inGold(mention) && inGold(wrong[mention]) ? ": they are different entities." : ": not both are gold mentions.",
    ],
    "missed link": () => [" to ", link(missed[mention])],
    "spurious mention": () => [": no gold mention has exactly this span."],
    "missed mention": () => [": no mention with exactly this span was found."],
  };
  const lines = doc.faults(mention).map(({ name, sign }) => {
    const title = element("b", "", name[0].toUpperCase() + name.slice(1));
    return paragraph(element("span", "sign", sign), title, ...details[name]());
  });
  return lines.length ? lines : [paragraph("\u2713 No difference here.")];
}
