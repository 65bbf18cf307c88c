// Judges a typed prediction. It forgives how an answer is written, and never what it says.

const NUMBER_WORDS = (
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen " +
  "fifteen sixteen seventeen eighteen nineteen"
).split(" ");
const TENS_WORDS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");

/** @type {Record<string, string>} */
const SYNONYMS = {
  y: "yes",
  yeah: "yes",
  yep: "yes",
  true: "yes",
  n: "no",
  nope: "no",
  false: "no",
};

/**
 * What a suffix may multiply its number by.
 * @type {[RegExp, number[]][]}
 */
const SCALES = [
  [/^(%|per ?cent\b)/, [0.01]],
  [/^(k|ki?b|kilobytes?|kibibytes?)\b/, [1024, 1000]],
  [/^(m|mi?b|megabytes?|mebibytes?)\b/, [2 ** 20, 1e6]],
  [/^(g|gi?b|gigabytes?|gibibytes?)\b/, [2 ** 30, 1e9]],
];

/**
 * A number as it was written.
 * @typedef {{value: number, decimals: number, scales: number[]}} Amount
 */

/** @param {string} text */
function plain(text) {
  return text
    .replace(/(\d)([⁰¹²³⁴⁵⁶⁷⁸⁹]+)/g, "$1^$2")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−–]/g, "-")
    .replace(/[’`]/g, "'")
    .replace(/\s+/g, " ")
    .trim();
}

/** @param {string} text */
function withDigits(text) {
  const units = NUMBER_WORDS.join("|");
  const pronoun = /\b((?:the|this|that) (?:\S+ ){1,3}?)ones?\b/g; // As in "the large one".
  return text
    .replace(pronoun, "$1")
    .replace(
      new RegExp(`\\b(${TENS_WORDS.join("|")})(?:[ -](${units}))?\\b`, "g"),
      (_, tens, unit) =>
        String(20 + 10 * TENS_WORDS.indexOf(tens) + Math.max(0, NUMBER_WORDS.indexOf(unit))),
    )
    .replace(new RegExp(`\\b(${units})\\b`, "g"), (word) => String(NUMBER_WORDS.indexOf(word)))
    .replace(/\bnone\b/g, "0")
    .replace(/\bonce\b/g, "1")
    .replace(/\b(twice|double)\b/g, "2")
    .replace(/\b(?:a|(\d+)) (hundred|thousand|million)\b/g, (_, count, word) =>
      String(Number(count ?? 1) * (word === "hundred" ? 100 : word === "thousand" ? 1e3 : 1e6)),
    );
}

/**
 * The numbers in a text whose only decimal mark is a point. Those in names, as in float4, are none.
 * @param {string} text
 * @returns {Amount[]}
 */
function amountsIn(text) {
  const parted = text.replace(/(?<=\d) ?x ?(?=\d)/g, ";").replace(/\bx(?=\d)/g, "");
  const found = parted.matchAll(/(?<![\w.])-?(?:\d+\.?(\d*)|\.(\d+))(e[-+]?\d+)?/g);
  return Array.from(found, (match) => {
    const rest = parted.slice(match.index + match[0].length).trimStart();
    return {
      value: Number(match[0]),
      decimals: match[3] ? 0 : (match[1] ?? match[2] ?? "").length,
      scales: SCALES.find(([suffix]) => suffix.test(rest))?.[1] ?? [],
    };
  });
}

/**
 * 1,024 may be one number or two, and 87,5 may have a decimal comma.
 * @param {string} text
 * @param {boolean} isReply An author's own answer is read in English only.
 */
function readingsOf(text, isReply) {
  const digits = withDigits(text)
    .replace(/(\d+) ?(?:\^|\*\*) ?(\d+)/g, (_, base, power) => String(base ** power))
    .replace(/(\d+) ?<< ?(\d+)/g, (_, base, shift) => String(base * 2 ** shift));
  /** @param {string} marks */
  const ungrouped = (marks) =>
    digits.replace(
      new RegExp(`(?<![\\d.])[1-9]\\d{0,2}(?:[${marks}]\\d{3})+(?!\\d)`, "g"),
      (number) => number.replace(/\D/g, ""),
    );
  const hexadecimal = ungrouped(",").replace(/\b0x[\da-f]+\b/g, (number) => String(Number(number)));
  if (!isReply) return (isTuple(text) ? [digits, hexadecimal] : [hexadecimal]).map(amountsIn);
  return [
    digits,
    hexadecimal,
    ungrouped(",'_ "),
    ungrouped(". ").replace(/(?<=\d),(?=\d)/g, "."),
    digits.replace(/(\d+) ?\/ ?(\d+)/g, (_, part, whole) => String(part / whole)),
  ].map(amountsIn);
}

/** @param {string} text */
function isTuple(text) {
  return /^(dim3 ?)?[([{].*[)\]}]$|^\d+( ?[x×] ?\d+)+$/.test(text);
}

/**
 * @param {Amount} typed
 * @param {Amount} wanted
 */
function isSameAmount(typed, wanted) {
  const isPercent = wanted.scales[0] === 0.01;
  // Only a number that was rounded itself has room around it.
  const room =
    isPercent || (wanted.decimals > 0 && wanted.value % 1 !== 0) ? 0.5 / 10 ** wanted.decimals : 0;
  const values = typed.scales.length === 0 ? [typed.value] : [];
  for (const scale of typed.scales.length > 0 ? typed.scales : [1]) {
    for (const unit of wanted.scales.length > 0 ? wanted.scales : [1])
      values.push((typed.value * scale) / unit);
  }
  return values.some((value) => Math.abs(value - wanted.value) <= room + 1e-12 * Math.abs(value));
}

/**
 * @param {Amount[]} typed
 * @param {Amount[]} wanted
 * @param {boolean} mayOmit A size's last ones, or an index's last zeros, may be left out.
 */
function isSameList(typed, wanted, mayOmit) {
  const [short, long] = typed.length < wanted.length ? [typed, wanted] : [wanted, typed];
  const filler = long.some(({ value }) => value === 0) ? 0 : 1;
  const omitted = long.slice(short.length);
  if (omitted.length > 0 && !(mayOmit && long.length <= 3)) return false;
  return (
    short.length > 0 &&
    omitted.every(({ value }) => value === filler) &&
    wanted.slice(0, short.length).every((amount, i) => typed[i] && isSameAmount(typed[i], amount))
  );
}

/**
 * Without articles, plurals, spaces and punctuation.
 * @param {string} text
 */
function gist(text) {
  const words = withDigits(text)
    .split(/[\s.,;:?'"()-]+|!(?!=)/)
    .filter(Boolean);
  const telling = words.filter((word) => !/^(the|a|an|it|its|s|is|are|they)$/.test(word));
  const isCode = /[+*/=&|<>[]/.test(text);
  return (telling.length > 0 && !isCode ? telling : words)
    .map((word) => word.replace(/(?<=..)s$/, ""))
    .join("");
}

/**
 * "yes" or "no" if the text starts by saying so.
 * @param {string} text
 */
function assentIn(text) {
  const [, word = "", rest = ""] = text.match(/^([a-z]+)(.*)/) ?? [];
  const meaning = SYNONYMS[word] ?? word;
  const standsAlone = /^($| ?[,.;:!(-]| (it|they|because|since|as|but|the|that)\b)/.test(rest);
  return standsAlone && (meaning === "yes" || meaning === "no") ? meaning : undefined;
}

/**
 * @param {string} reply
 * @param {string} answer
 */
function matchesAnswer(reply, answer) {
  const [typed, wanted] = [plain(reply), plain(answer)];
  if (/^(yes|no|true|false)\b/.test(wanted) && assentIn(wanted))
    return assentIn(typed) === assentIn(wanted);
  const readings = readingsOf(wanted, false);
  const isFormula = /[a-z]/.test(wanted) && /[+*=&|<>[]/.test(wanted);
  if (isFormula || readings.every((amounts) => amounts.length === 0)) {
    // A reason may follow the answer.
    return [typed, typed.replace(/(,? (because|since)\b|: ).*/, "")].some(
      (text) => gist(text) === gist(wanted),
    );
  }
  const hedge = /\b(not|than|under|over|least|most)\b|[<>≠](?!<)/;
  if (hedge.test(typed.replace("<<", "")) !== hedge.test(wanted.replace("<<", ""))) return false;
  return readingsOf(typed, true).some((amounts) =>
    readings.some((others) =>
      isSameList(amounts, others, isTuple(wanted) || (isTuple(typed) && others.length === 1)),
    ),
  );
}

/**
 * @param {string} reply
 * @param {string[]} answers
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function isRight(reply, answers) {
  return answers.some((answer) => matchesAnswer(reply, answer));
}
