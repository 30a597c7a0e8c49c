// The rules of octal games, as src/rules/standard.rs and src/atlas/shift.rs have them.
// A game is the list of its digits, from the one before the point.

const [WHOLE, ONE, TWO] = [1, 2, 4];

const digitsOf = (code) => /^[04]\.[0-7]{1,100}$/.test(code) ? [...code.replace(".", "")].map(Number) : null;
const spell = (digits) => `${digits[0]}.${digits.slice(1).join("").replace(/0+$/, "") || 0}`;

/** The nim-values of the first `count` heaps, by the definition. */
function valuesOf(digits, count) {
  const values = new Int32Array(count), reachedFrom = [];
  for (let heap = 1; heap < count; heap++) {
    for (let take = 0; take < digits.length && take <= heap; take++) {
      const digit = digits[take], rest = heap - take;
      if (digit & WHOLE && rest === 0) reachedFrom[0] = heap;
      if (digit & ONE && rest > 0) reachedFrom[values[rest]] = heap;
      for (let small = 1; digit & TWO && 2 * small <= rest; small++) reachedFrom[values[small] ^ values[rest - small]] = heap;
    }
    while (reachedFrom[values[heap]] === heap) values[heap]++;
  }
  return values;
}

/** The code of a game's standard form, and the number of zeros that the game has before its values. */
function standardForm(digits) {
  if (!digits.some(Boolean)) return { form: "0.0", shift: 0 };
  let shift = 0;
  for (; !(digits[1] & WHOLE); shift++) {
    const old = digits;
    digits = [...old, 0].map((digit, take) => (old[take + 1] & WHOLE) | (digit & ONE ? WHOLE | ONE : 0) | (old[take - 1] & TWO ? 7 : 0));
  }
  const values = valuesOf(digits, digits.length);
  const settled = digits.map((digit, take) => {
    let shedsZero = false, reachesZero = false;
    for (let shorter = 0; shorter < take; shorter++) {
      const other = digits[shorter], rest = take - shorter;
      shedsZero ||= other & TWO && values[rest] === 0;
      reachesZero ||= other & ONE && values[rest] === 0;
      for (let small = 1; other & TWO && 2 * small <= rest; small++) reachesZero ||= values[small] === values[rest - small];
    }
    const rest = digit & (shedsZero ? TWO : ONE | TWO);
    return rest | (reachesZero ? rest === (ONE | TWO) : digit & WHOLE);
  });
  return { form: spell(settled), shift };
}

let families;

/** The codes of up to five digits that have this standard form, the shortest first. */
function cousinsOf(form) {
  if (!families) {
    families = new Map();
    for (let number = 0; number < 1 << 16; number++) {
      const digits = [15, 12, 9, 6, 3, 0].map((bit) => bit === 15 ? 4 * (number >> bit) : number >> bit & 7);
      const { form } = standardForm(digits);
      if (!families.has(form)) families.set(form, []);
      families.get(form).push(spell(digits));
    }
  }
  return [...families.get(form) ?? []].sort((a, b) => a.length - b.length);
}

/** What the `row` of a standard form says of a cousin that has `shift` more zeros. */
function shifted(row, shift) {
  if (!shift) return row;
  const digits = digitsOf(row.game.replaceAll("!", "")), later = (heap) => heap == null ? null : heap + shift;
  let preperiod = later(row.preperiod);
  if (row.preperiod === 0) {
    // The zeros may fit the period.
    const values = valuesOf(digits, row.period);
    while (preperiod > 0 && !values[preperiod - 1 + row.period - shift]) preperiod--;
  }
  // To the mask the zeros are heaps -shift to -1, and only parity counts.
  const splits = digits.findIndex((digit) => digit & TWO);
  const zeros = [...Array(shift).keys()].filter((heap) => !row.mask_uses_parity || (shift - heap + splits) % 2 === 0);
  const hasRare = row.mask != null && row.rare_heaps != null;
  return {
    ...row,
    preperiod,
    heaps_computed: later(row.heaps_computed),
    max_heap: row.max_heap && later(row.max_heap),
    rare_heaps: hasRare ? row.rare_heaps + zeros.length : null,
    last_rare_heap: later(row.last_rare_heap) ?? (hasRare ? zeros.at(-1) : null),
  };
}

/** The moves of a game, in words. */
function rulesOf(digits) {
  const leaving = ["", "nothing", "one heap", "at most one heap", "two heaps", "nothing or two heaps", "one or two heaps", "at most two heaps"];
  const either = (words) => words.join(", ").replace(/, (\d+)$/, " or $1");
  const moves = [...new Set(digits.slice(1).filter(Boolean))].map((digit) => {
    const takes = [...digits.keys()].filter((take) => take > 0 && digits[take] === digit);
    return `take ${either(takes)} and leave ${leaving[digit]}`;
  });
  if (digits[0]) moves.unshift("split it in two");
  return moves.length ? `A move in a heap: ${moves.join("; or ")}.` : "There is no move.";
}
